"""Call the student's mapper or reducer for each record or group that the task runner sends."""

import _signal  # type: ignore[import-not-found]  # `signal` itself is slow to import
import builtins
import gc
import sys

from . import SOURCE_FILE, channel
from .check import missing_function
from .common import Wmr
from .large import LargeGroup, SpooledValues
from .values import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A CPU timer sends pairs on in the middle of a block, so that emit need not count or measure them.
TICK_SECONDS = 0.02
IDLE_TICK_SECONDS = 0.25  # by the clock, so that a program that sleeps still reports its progress


class Harness:
    def __init__(self, role: str) -> None:
        self.role = role
        self.function: Callable[[str, Any], object] = print  # until the program is loaded
        self.call = 0  # within the block
        self.values: object = None
        self.large = LargeGroup()
        self.marks: list[int] = []
        self.position: object = None
        self.reserve = bytes(1 << 22)  # given up to report that memory has run out

    def serve(self) -> None:
        blocks = open(3, "rb", closefd=False)
        while header := blocks.readline():
            kind, mode, size = header.decode().split()
            data = blocks.read(int(size))
            careful = mode == "careful"
            channel.keep = channel.send_at_once if careful else channel.pending.append
            function = {"fast": self.function, "trace": self.traced, "careful": self.announced}[mode]
            self.call, channel.busy = 0, careful
            calls = self.handle(kind, data, function)
            channel.busy = True
            channel.flush_log()
            channel.flush_measures()
            self.report("done", calls)
            if kind == "end":
                return

    def handle(self, kind: str, data: bytes, function: "Callable[[str, Any], object]") -> int:
        if kind == "records":
            return self.map(data.decode(), function)
        if kind == "groups":
            return self.reduce(data.decode(), function)
        if kind in ("piece", "last"):
            self.large.add(data)
        if kind == "last":
            group, self.large = self.large, LargeGroup()
            self.values = group.values()
            function(group.key, self.values)
            return 1
        if kind == "source":
            channel.source = data.decode()[:-1]
        if kind == "begin":
            self.load()
        if kind in ("begin", "end"):
            getattr(sys.modules[self.role], f"{kind}_task", lambda: None)()
        return 0

    def load(self) -> None:
        program = sys.modules[self.role] = type(sys)(self.role)
        vars(program).update(Wmr=Wmr, sys=sys)
        with open(SOURCE_FILE, encoding="utf-8") as file:
            code = compile(file.read(), SOURCE_FILE, "exec")
        exec(code, vars(program))
        if callable(function := getattr(program, self.role, None)):
            self.function = function
        elif self.role == "reducer" and hasattr(program, "Reducer"):
            self.function = _pushing(program.Reducer())
        else:
            raise NameError(missing_function(self.role, vars(program)))

    def map(self, text: str, mapper: "Callable[[str, str], object]") -> int:
        lines = text.split("\n")
        lines.pop()
        if "\t" in text:
            for self.call, line in enumerate(lines):
                key, _, value = line.partition("\t")
                mapper(key, value)
        else:
            for self.call, line in enumerate(lines):
                mapper(line, "")
        return len(lines)

    def reduce(self, text: str, reducer: "Callable[[str, Values], object]") -> int:
        fields = text.split("\n")
        key, values = fields[0], Values()
        # No key is a line break, so this row ends the last group.
        fields[-1:] = "\n", "", "1"
        rows = iter(fields)
        for next_key, value, count in zip(rows, rows, rows):  # noqa: B905
            if next_key != key:
                values._pass = None
                self.values = values
                reducer(key, values)
                self.call += 1
                key, values = next_key, Values()
            if count == "1":
                values.append(value)
            else:
                values += [value] * int(count)
        return self.call

    def traced(self, key: str, value: object) -> None:
        self.function(key, value)
        self.marks.append(channel.sent + len(channel.pending))

    def announced(self, key: str, value: object) -> None:
        channel.send("at", self.call)
        self.function(key, value)

    def report(self, kind: str, call: int) -> None:
        channel.flush()
        channel.send(kind, call, " ".join(map(str, self.marks)))
        self.marks.clear()

    def tick(self, *_: object) -> None:
        if channel.busy:
            return
        channel.busy = True
        try:
            channel.flush()
            if self.position != (position := self.where()):
                self.position = position
                self.report("at", self.call)
        except BaseException as error:  # it must not surface in the student's code, and be caught there
            self.fail_with(error)
        channel.busy = False

    def where(self) -> object:
        """Something that changes whenever the program reads on."""
        values = self.values
        unread: Any = values._stretch if isinstance(values, SpooledValues) else getattr(values, "_pass", None)
        return self.call, unread, unread and unread.__length_hint__()

    def out_of_time(self, _: int, frame: object) -> None:
        self.fail("OutOfTime", channel.student_lines(frame), "")

    def fail_with(self, error: BaseException) -> None:
        self.reserve, channel.busy = b"", True
        lines, step = [], error.__traceback__
        while step:
            if step.tb_frame.f_code.co_filename == SOURCE_FILE:
                lines.append(step.tb_lineno)
            step = step.tb_next
        if isinstance(error, SyntaxError) and error.filename == SOURCE_FILE:
            self.fail(type(error).__name__, [error.lineno or 0], error.msg)
        code = getattr(self.function, "__code__", None)
        if not lines and code and code.co_filename == SOURCE_FILE:  # the call itself failed
            lines.append(code.co_firstlineno)
        if isinstance(error, MemoryError):
            channel.pending.clear()
            self.fail("OutOfMemory", lines[::-1] or channel.student_lines(sys._getframe()), "")
        self.fail(type(error).__name__, lines[::-1], str(error))

    def fail(self, kind: str, lines: list[int], message: str) -> None:
        try:
            channel.busy = True
            channel.flush_log()
            self.report("at", self.call)
            channel.send("error", self.call, f"{kind}\n{' '.join(map(str, lines[:1000]))}\n{message[:2000]}")
        finally:
            channel.exit_now()


def _pushing(reducer: "Any") -> "Callable[[str, Any], None]":
    """A push reducer is handed each value in turn."""
    start, step, complete = reducer.start, reducer.next, reducer.complete

    def reduce(key: str, values: "Any") -> None:
        state = start(key)
        for value in values:
            state = step(key, value, state)
        complete(key, state)

    return reduce


def main() -> None:
    harness = Harness(sys.argv.pop())
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # `site` would add these
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(50_000)
    channel.busy = True
    _signal.signal(_signal.SIGXCPU, harness.out_of_time)
    _signal.signal(_signal.SIGPROF, harness.tick)
    _signal.setitimer(_signal.ITIMER_PROF, TICK_SECONDS, TICK_SECONDS)
    _signal.signal(_signal.SIGALRM, harness.tick)
    _signal.setitimer(_signal.ITIMER_REAL, IDLE_TICK_SECONDS, IDLE_TICK_SECONDS)
    try:
        harness.serve()
    except BaseException as error:
        harness.fail_with(error)
    channel.exit_now()
