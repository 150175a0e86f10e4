"""A job, as every door hands it to an engine."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from webmapreduce.model.errors import InputError, LimitError
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import printable, size_text

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
MOST_NAMES, PARAMETER_CHARACTERS = 50, 4000  # they all go into a program's environment
LOCAL, HADOOP = ENGINES = ("local", "hadoop")


class Role(StrEnum):
    MAPPER = "mapper"
    REDUCER = "reducer"
    COMBINER = "combiner"

    @property
    def form(self) -> str:
        """What its source defines: a combiner is written as a reducer."""
        return Role.REDUCER.value if self is Role.COMBINER else self.value


class SortOrder(StrEnum):
    ALPHABETIC = "alphabetic"
    NUMERIC = "numeric"
    ALPHABETIC_DESCENDING = "alphabetic-descending"
    NUMERIC_DESCENDING = "numeric-descending"

    @property
    def numeric(self) -> bool:
        return self.startswith("numeric")

    @property
    def descending(self) -> bool:
        return self.endswith("-descending")

    @classmethod
    def named(cls, name: str) -> "SortOrder":
        if name not in list(cls):
            raise InputError(f"sort must be one of {', '.join(cls)}.")
        return cls(name)

    @classmethod
    def of(cls, *, numeric: bool, descending: bool) -> "SortOrder":
        return next(order for order in cls if (order.numeric, order.descending) == (numeric, descending))


@dataclass(frozen=True)
class InputFile:
    name: str  # as the user knows it
    location: str  # where storage finds it; never shown
    size: int
    encoding: str = "utf-8"
    changed: float = 0  # when it was last written
    header: bool = False  # its first line is not a record


@dataclass(frozen=True)
class JobSpec:
    language: str
    mapper: str
    reducer: str | None  # with none, each map task writes a part of the output
    inputs: tuple[InputFile, ...]
    sort: SortOrder = SortOrder.ALPHABETIC
    maps: int | None = None  # None: chosen from the input's size
    reduces: int = 1
    test: bool = False  # a sample of the input, one task a phase, tighter limits, and a trace
    limits: Limits = field(default_factory=Limits)
    combiner: str | None = None
    params: dict[str, str] = field(default_factory=dict)
    side_files: dict[str, tuple[InputFile, ...]] = field(default_factory=dict)  # programs see each as one file
    identity: str = ""  # if it is the same after a restart, an engine can find the work that it had begun

    @property
    def sources(self) -> dict[Role, str]:
        given = {Role.MAPPER: self.mapper, Role.REDUCER: self.reducer, Role.COMBINER: self.combiner}
        return {role: source for role, source in given.items() if source is not None}

    def check(self) -> None:
        """Refuse a job that is past a limit before it starts."""
        for role, source in self.sources.items():
            if len(source.encode(errors="replace")) > self.limits.source_bytes:
                limit = size_text(self.limits.source_bytes)
                raise LimitError(f"The {role}'s source code is larger than the limit of {limit}.")
        if self.reducer is None and self.combiner is not None:
            raise InputError("A job with no reducer can have no combiner, because it has no shuffle.")
        if len(self.inputs) + sum(map(len, self.side_files.values())) > self.limits.input_files:
            raise LimitError(f"The input has more files than the limit of {self.limits.input_files:,}.")
        for phase, count, most in (
            ("map", self.maps, self.limits.map_tasks),
            ("reduce", self.reduces, self.limits.reduce_tasks),
        ):
            if count is not None and not 1 <= count <= most:
                raise LimitError(f"The number of {phase} tasks must be from 1 to {most:,}.")
        self._check_names()

    def _check_names(self) -> None:
        for what, names in (("parameter", self.params), ("side file", self.side_files)):
            if len(names) > MOST_NAMES:
                raise LimitError(f"A job may have at most {MOST_NAMES} {what}s.")
            for name in names:
                check_name(what, name)
        for name, value in self.params.items():
            if len(value) > PARAMETER_CHARACTERS or re.search("[\0\r\n\ud800-\udfff]", value):
                raise InputError(
                    f"The parameter {name} must be one line of text, of at most {PARAMETER_CHARACTERS:,} characters. "
                    "Put more in a side file."
                )


def check_name(what: str, name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            f'"{printable(name[:80])}" cannot be the name of a {what}. '
            "Use up to 64 letters, digits and _ . -, and start with a letter or digit."
        )
