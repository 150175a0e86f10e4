"""A job, as every door hands it to an engine."""

from dataclasses import dataclass, field
from enum import StrEnum

from webmapreduce.model.errors import LimitError
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import size_text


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


@dataclass(frozen=True)
class InputFile:
    name: str  # as the user knows it
    location: str  # where storage finds it; never shown
    size: int
    encoding: str = "utf-8"


@dataclass(frozen=True)
class JobSpec:
    language: str
    mapper: str
    reducer: str
    inputs: tuple[InputFile, ...]
    sort: SortOrder = SortOrder.ALPHABETIC
    maps: int | None = None  # None: chosen from the input's size
    reduces: int = 1
    test: bool = False  # a sample of the input, one task a phase, tighter limits, and a trace
    limits: Limits = field(default_factory=Limits)
    combiner: str | None = None

    @property
    def sources(self) -> dict[Role, str]:
        combiner = {} if self.combiner is None else {Role.COMBINER: self.combiner}
        return {Role.MAPPER: self.mapper, Role.REDUCER: self.reducer} | combiner

    def check(self) -> None:
        """Refuse a job that is past a limit before it starts."""
        for role, source in self.sources.items():
            if len(source.encode(errors="replace")) > self.limits.source_bytes:
                limit = size_text(self.limits.source_bytes)
                raise LimitError(f"The {role}'s source code is larger than the limit of {limit}.")
        if len(self.inputs) > self.limits.input_files:
            raise LimitError(f"The input has more files than the limit of {self.limits.input_files:,}.")
        for phase, count, most in (
            ("map", self.maps, self.limits.map_tasks),
            ("reduce", self.reduces, self.limits.reduce_tasks),
        ):
            if count is not None and not 1 <= count <= most:
                raise LimitError(f"The number of {phase} tasks must be from 1 to {most:,}.")
