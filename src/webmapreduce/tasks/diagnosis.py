"""Put a failed run into words for the student."""

import signal
from collections.abc import Iterable

from webmapreduce.model.errors import Failure, LimitError, ProgramError, SourceLine, WmrError
from webmapreduce.model.units import printable, size_text, time_text
from webmapreduce.sandbox.command import Verdict
from webmapreduce.tasks.protocol import OUT_OF_TIME
from webmapreduce.tasks.session import Ending
from webmapreduce.tasks.task import Program, Task, first_hint

MESSAGE_CHARACTERS = 1000
MOST_LINES = 8
FIELD_BYTES = 64_000  # read of each part of a report, which a program can make as long as it likes
HALF_A_CHARACTER = "A character such as é or an emoji may take several places in a string. Do not cut one in two."
MEMORY_HINT = "Keep less in variables. A reducer can loop over any number of values, but not make a list of them."


def diagnose(task: Task, ending: Ending, located: Ending | None, *, printed_much: bool) -> WmrError:
    """`ending` says what went wrong. `located` is a run of the same fault that also says where."""
    kind, numbers, text = _parse_error(located.error if located else None)
    error: type[WmrError] = ProgramError
    hint = ""
    if ending.broken_rule:
        found = located or ending
        what = f"emitted a pair with {found.broken_rule}" + (f": {found.pair}" if found.pair else ".")
        numbers = [found.pair_line]
        hint = HALF_A_CHARACTER if "UTF-8" in found.broken_rule else ""
    elif verdict := ending.verdict:
        error = LimitError
        what, hint = _limit_reached(task, verdict, printed_much)
    elif kind and kind != OUT_OF_TIME:
        cause = printable(f"{kind}: {text}" if text else kind, keep="\n")
        what, hint = f"failed with {cause}", first_hint(task.program.hints, cause)
    elif ending.garbled:
        what = "wrote to a file descriptor that is not its own."
    elif ending.exit.code < 0:
        name = _signal_name(-ending.exit.code)
        what, hint = f"crashed with {name}.", first_hint(task.program.hints, name)
    else:
        what = f"exited early, with status {ending.exit.code}."
    role = task.program.role
    record = located.block.describe(located.call) if located and located.block else ""
    limit = "clock_factor" if ending.verdict is Verdict.CLOCK else ""
    return error(Failure(f"The {role} {what}", role, source_lines(task.program, numbers), record, hint, limit))


def source_lines(program: Program, numbers: Iterable[int]) -> tuple[SourceLine, ...]:
    """`numbers` count the lines of the file that was built."""
    lines = program.source.split("\n")
    numbers = (number - program.lines_before for number in numbers)
    known = [number for number in dict.fromkeys(numbers) if 1 <= number <= len(lines)]
    return tuple(SourceLine(number, printable(lines[number - 1].strip()[:200])) for number in known[:MOST_LINES])


def _parse_error(report: bytes | None) -> tuple[str, list[int], str]:
    """A report is the error's type, the student's line numbers, and its message, each on a line."""
    fields = [*(report or b"").split(b"\n", 2), b"", b""][:3]
    kind, numbers, text = (field[:FIELD_BYTES].decode(errors="replace") for field in fields)
    if len(text) > MESSAGE_CHARACTERS:
        text = text[:MESSAGE_CHARACTERS] + "..."
    return kind[:100], [int(word) for word in numbers.split() if word.isdecimal() and len(word) < 9], text


def _limit_reached(task: Task, verdict: Verdict, printed_much: bool) -> tuple[str, str]:
    limits = task.limits
    seconds = limits.test_seconds if task.test else limits.stall_seconds
    since = "for a test job" if task.test else "without reading on"
    match verdict:
        case Verdict.CPU:
            loop = "a loop that prints for ever" if printed_much else "a loop that never ends"
            slow = " If it is only slow, submit it as a standard job." if task.test else ""
            return f"passed the limit of {time_text(seconds)} of CPU time {since}.", f"Look for {loop}.{slow}"
        case Verdict.CLOCK:
            clock = time_text(seconds * limits.clock_factor)
            return f"passed the limit of {clock} by the clock {since}.", "It may be sleeping or waiting."
        case Verdict.MEMORY:
            return f"needed more memory than the limit of {size_text(limits.task_memory_bytes)}.", MEMORY_HINT
        case _:
            return f"started more threads than the limit of {limits.task_threads}.", ""


def _signal_name(number: int) -> str:
    name = next((each.name for each in signal.Signals if each == number), f"signal {number}")
    return f"{name} ({signal.strsignal(number)})"
