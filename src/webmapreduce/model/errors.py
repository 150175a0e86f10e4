"""What can go wrong, in words for the user. The page, the API and the command line show these alike."""

from dataclasses import dataclass, replace
from typing import Any, Self


@dataclass(frozen=True)
class SourceLine:
    number: int
    text: str


@dataclass(frozen=True)
class Failure:
    message: str
    program: str = ""  # "mapper", "reducer" or "combiner", when one of them is the cause
    lines: tuple[SourceLine, ...] = ()  # the student's calls that led there, innermost first
    record: str = ""  # the record or key being handled
    hint: str = ""
    limit: str = ""  # the setting that was passed, where a caller may want to explain it
    step: str = ""  # of a pipeline
    round: int = 0  # of a step that repeats
    ours: bool = False  # the machine failed, and neither the program nor its input is to blame

    @classmethod
    def loaded(cls, saved: dict[str, Any]) -> Self:
        return replace(cls(**saved), lines=tuple(SourceLine(**line) for line in saved["lines"]))

    @property
    def place(self) -> str:
        return ", ".join([f"step {self.step}"] * bool(self.step) + [f"round {self.round}"] * bool(self.round))

    def __str__(self) -> str:
        rows = [f"In {self.place}: {self.message}" if self.place else self.message]
        for depth, line in enumerate(self.lines):
            rows.append(f"  {'called from' if depth else 'at'} line {line.number}: {line.text}")
        if self.record:
            rows.append(f"  while handling {self.record}")
        if self.hint:
            rows.append(f"Hint: {self.hint}")
        return "\n".join(rows)


class WmrError(Exception):
    def __init__(self, failure: Failure | str) -> None:
        self.failure = Failure(failure) if isinstance(failure, str) else failure
        super().__init__(str(self.failure))

    def at(self, step: str) -> "WmrError":
        """The same error, as a step of a pipeline's."""
        return WmrError(replace(self.failure, step=step))


class InputError(WmrError):
    """A file, path or setting that cannot be used."""


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(
        f"{what} needs the extra {extra}, which is not installed. Install webmapreduce[{extra}] with pip, "
        f"or in a clone run: sh tools/install.sh '[{extra}]'"
    )


class LimitError(WmrError):
    """A stated limit was reached."""


class QuotaError(LimitError):
    """A user has had their share, for now."""

    def __init__(self, message: str, retry_seconds: int) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds


class ProgramError(WmrError):
    """The student's program did not build, raised, crashed or broke a rule."""


class HostError(WmrError):
    """The machine failed, through no fault of the program or its input."""

    def __init__(self, message: str) -> None:
        super().__init__(Failure(message, ours=True))


class Killed(WmrError):
    def __init__(self) -> None:
        super().__init__("The job was killed.")


class Abandoned(BaseException):
    """Another process has taken the job over. This one stops, and leaves alone whatever runs on a cluster."""
