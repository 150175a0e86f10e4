"""Frames to the task runner: emitted pairs, progress, and errors."""

import posix
import sys

from . import SOURCE_FILE

FRAME_CHARACTERS = 1 << 19
ONE = 1

pending: list[str] = []
keep = pending.append  # send_at_once takes its place in careful mode
sent = 0
source = ""  # the file that the records come from
counters: dict[str, int] = {}  # since they were last sent
timers: dict[str, tuple[int, int]] = {}
busy = False  # a frame is being made, so the timer must wait

_frames = open(4, "wb", closefd=False)


def emit(key: object, value: object) -> None:
    # Most tallies emit 1, and to spell out a number takes a quarter of this function's time.
    keep(f"{key!s}\r1" if value is ONE else f"{key!s}\r{value!s}")


def send(kind: str, number: int, text: str = "") -> None:
    # A lone surrogate passes as invalid UTF-8, which the runner refuses.
    data = text.encode(errors="surrogatepass")
    _frames.write(f"{kind} {number} {len(data)}\n".encode() + data)
    _frames.flush()


def flush() -> None:
    global sent
    pairs = pending[:]
    del pending[: len(pairs)]  # another thread may have added more
    sent += len(pairs)
    if pairs:
        _send_pairs(pairs)


def _send_pairs(pairs: list[str]) -> None:
    count = len(pairs)
    pairs.append("")
    text = "\n".join(pairs)
    if len(text) <= FRAME_CHARACTERS or count == 1:
        send("pairs", count, text)
        return
    step = max(1, count * FRAME_CHARACTERS // (2 * len(text)))
    del text, pairs[-1]
    for start in range(0, count, step):
        _send_pairs(pairs[start : start + step])


def flush_measures() -> None:
    while counters:
        name, amount = counters.popitem()
        send("counters", 0, f"{amount:d}\t{_one_line(name)}\n")
    while timers:
        name, (count, nanoseconds) = timers.popitem()
        send("timers", 0, f"{count}\t{nanoseconds}\t{_one_line(name)}\n")


def _one_line(name: str) -> str:
    return name[:1000].replace("\n", " ")


def send_at_once(pair: str) -> None:
    send("pair", [*student_lines(sys._getframe()), 0][0], pair + "\n")


def student_lines(frame: object) -> list[int]:
    """The student's lines on a stack, innermost first."""
    lines = []
    while isinstance(frame, type(sys._getframe())):
        if frame.f_code.co_filename == SOURCE_FILE:
            lines.append(frame.f_lineno or 0)
        frame = frame.f_back
    return lines


def flush_log() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()


def exit_now() -> None:
    """End at once, in a way that the program cannot catch."""
    posix._exit(0)
