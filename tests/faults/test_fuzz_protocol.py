"""Whatever a harness sends, its task ends with sound pairs or with a message."""

import contextlib
import os
import threading
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.faults.fuzzing import examples, joined
from tests.web.people import Person
from webmapreduce.model.errors import LimitError
from webmapreduce.model.job import InputFile, Role, SortOrder
from webmapreduce.model.limits import Limits
from webmapreduce.model.report import Trace
from webmapreduce.model.units import MIB
from webmapreduce.tasks.diagnosis import diagnose
from webmapreduce.tasks.groups import reducer_blocks
from webmapreduce.tasks.records import record_blocks
from webmapreduce.tasks.session import Session
from webmapreduce.tasks.task import Log, Program, Tally, Task


def frame(kind, number=0, data=b""):
    return b"%b %d %d\n%b" % (kind, number, len(data), data)


NUMBERS = [0, 1, 2, 3, 10**11 - 1, 10**18 - 1]
PIECES = [b"\r", b"\n", b"\t", b" ", b"a", b"0", b"1", b"-", b"\0", b"\xff", b"\xed\xa0\x80", b"9" * 30, b"x" * 250]
PIECES += [b"k\rv\n", b"OutOfMemory\n", b"OutOfTime\n", "²".encode(), "٣".encode(), b"\x1b[2J"]
numbers, data = st.sampled_from(NUMBERS), joined(PIECES)
names = joined([piece for piece in PIECES if b"\n" not in piece], 2)
sound_frames = st.one_of(
    st.builds(frame, st.sampled_from([b"at", b"done"]), numbers, joined([b"%d " % n for n in NUMBERS[:-1]], 2)),
    st.builds(lambda key, value: frame(b"pairs", 1, b"%b\r%b\n" % (key, value)), names, names),
    st.builds(lambda n, name: frame(b"counters", 0, b"%d\t%b\n" % (-n * 10**12, name)), numbers, names),
    st.builds(lambda n, time, name: frame(b"timers", 0, b"%d\t%d\t%b\n" % (n, time, name)), numbers, numbers, names),
)
kinds = st.sampled_from([b"pairs", b"pair", b"at", b"done", b"error", b"counters", b"timers"])
streams = st.builds(
    lambda sound, odd: b"".join(sound + odd),
    st.lists(sound_frames, max_size=8),
    st.lists(st.builds(frame, kinds, numbers, data) | data, max_size=2),
)


def hear(stream, role=Role.MAPPER, *, test=True, limits=Limits(line_bytes=400), step=MIB):  # noqa: B008
    """What a task makes of this stream from its harness, if it comes `step` bytes at a time."""

    def blocks():
        if role is Role.MAPPER:
            return record_blocks(InputFile("in", "in", 4), 0, [b"a\nb\n"], str)
        return reducer_blocks([b"a\t1\nb\t1\n"], SortOrder.ALPHABETIC, counted=False)

    task = Task(Program(role, "one\ntwo\n", (), {}, "", ()), blocks, limits, test, None, 0, threading.Event())
    taken, tally = [], Tally(Log(0), Trace() if test else None)
    session = Session(task, tally, lambda pairs, count: taken.append((pairs, count)))
    list(session.outgoing)
    source, sink = os.pipe()
    try:
        for start in range(0, len(stream), step := min(step, 60_000)):
            os.write(sink, stream[start : start + step])
            if not session._read_frames(source):
                break
    except LimitError as error:
        return taken, tally, str(error)
    finally:
        os.close(source)
        os.close(sink)
    ending = session.ending
    ending.block = next(iter(session.unfinished), None)
    return taken, tally, "" if ending.finished else str(diagnose(task, ending, ending, printed_much=False))


@examples(200)
@given(streams, st.sampled_from(Role), st.booleans(), st.integers(1, 20))
def test_any_stream_gives_sound_pairs_or_a_message(stream, role, test, step):
    taken, tally, message = hear(stream, role, test=test)
    assert hear(stream, role, test=test, step=step)[::2] == (taken, message)
    assert message.replace("\n", "").isprintable()
    assert len(message) < 10_000
    for pairs, count in taken:
        *lines, rest = pairs.decode().split("\n")
        assert (len(lines), rest) == (count, "")
        for key, _ in (line.split("\r") for line in lines):
            assert role is Role.REDUCER or "\t" not in key
    assert tally.calls <= tally.input.records <= 2


@examples(5)
@given(st.lists(sound_frames, min_size=3, max_size=8).map(b"".join), st.sampled_from(["mapper", "reducer"]))
def test_the_pages_of_a_job_open_whatever_its_harness_sent(stream, role):
    ann = Person()
    job = ann.submit(test=True, **{role: f"import os\ndef {role}(key, value):\n    os.write(4, {stream!r})\n"})
    assert job["state"] == "succeeded" or job["error"].startswith(("The mapper", "The reducer", "The name"))
    assert job["state"] in ann.reads(f"/jobs/{job['id']}").lower()
    for column in ("records", "pairs", "groups", "results"):
        assert ann.web.get(f"/jobs/{job['id']}/flow", {"pick": f"{column}-0"}).status_code < 500


@pytest.mark.parametrize("kind", [b"counters", b"timers"])
def test_a_measure_that_is_cut_short_is_not_dropped_in_silence(kind):
    assert "not its own" in hear(frame(kind, 0, b"1\t2\tname"))[2]


@pytest.mark.parametrize(("kind", "start"), [(b"error", b"Error\n"), (b"at", b"")])
def test_a_long_list_of_numbers_costs_little_more_memory_than_its_frame(kind, start):
    stream = frame(kind, 0, start + b"999 " * MIB)
    with contextlib.ExitStack() as stack:
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        assert hear(stream, limits=Limits())[2].startswith("The mapper")
        assert tracemalloc.get_traced_memory()[1] < 4 * len(stream)
