"""A chain of steps, as it is saved: its inputs are still paths. One job is a pipeline of one step."""

from dataclasses import dataclass, field

from webmapreduce.model.errors import InputError, LimitError, WmrError
from webmapreduce.model.job import JobSpec, SortOrder, check_name
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import printable

STEP = "step:"  # before a step's name, in place of a path, it stands for that step's output


@dataclass(frozen=True)
class Step:
    name: str
    language: str
    mapper: str
    reducer: str | None
    inputs: tuple[str, ...]
    combiner: str | None = None
    sort: SortOrder = SortOrder.ALPHABETIC
    maps: int | None = None
    reduces: int = 1
    skip_header: bool = False  # of each input file, but not of a step's output
    encoding: str = "utf-8"
    params: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # each side file's name and path
    repeat: int = 1  # each later round reads the output of the one before, in place of the inputs
    until_zero: str = ""  # a counter that ends the rounds early

    @property
    def paths(self) -> tuple[str, ...]:
        return (*self.inputs, *self.files.values())

    @property
    def steps_read(self) -> list[str]:
        return [path.removeprefix(STEP) for path in self.paths if path.startswith(STEP)]

    def job(self, limits: Limits) -> JobSpec:
        """Without the files behind its paths."""
        return JobSpec(
            self.language,
            self.mapper,
            self.reducer,
            inputs=(),
            sort=self.sort,
            maps=self.maps,
            reduces=self.reduces,
            limits=limits,
            combiner=self.combiner,
            params=self.params,
            side_files=dict.fromkeys(self.files, ()),
        )

    def check(self, limits: Limits, earlier: list[str]) -> None:
        check_name("step", self.name)
        if self.name.lower() in map(str.lower, earlier):
            raise InputError(f"Two steps are named {self.name}.")
        if not self.inputs:
            raise InputError("The job needs some input.")
        for name in self.steps_read:
            if name not in earlier:
                raise InputError(f'It reads the output of "{printable(name[:80])}", but no earlier step has that name.')
        if not 1 <= self.repeat <= limits.rounds:
            raise LimitError(f"The number of rounds must be from 1 to {limits.rounds:,}.")
        if self.until_zero and self.repeat == 1:
            raise InputError("To repeat until a counter is zero, also give the most rounds to run.")
        self.job(limits).check()


@dataclass(frozen=True)
class Pipeline:
    name: str
    steps: tuple[Step, ...]

    @property
    def data_paths(self) -> list[str]:
        """What it reads from outside, each once, in order."""
        return list(dict.fromkeys(path for step in self.steps for path in step.paths if not path.startswith(STEP)))

    def label(self, step: Step) -> str:
        """What messages call a step. A lone one needs no name."""
        return step.name if len(self.steps) > 1 else ""

    def check(self, limits: Limits) -> None:
        if not 1 <= len(self.steps) <= limits.pipeline_steps:
            raise LimitError(f"A pipeline must have from 1 to {limits.pipeline_steps} steps.")
        for number, step in enumerate(self.steps):
            try:
                step.check(limits, [each.name for each in self.steps[:number]])
            except WmrError as error:
                raise error.at(printable(self.label(step)[:80])) from error
