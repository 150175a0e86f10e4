"""What every engine does before a job's tasks can start: build its programs, and get its files ready."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines import Watch
from webmapreduce.engines.crew import Crew
from webmapreduce.engines.ledger import Ledger
from webmapreduce.engines.notes import why_empty
from webmapreduce.engines.output import atomic_output
from webmapreduce.languages.build import build
from webmapreduce.languages.catalogue import Catalogue
from webmapreduce.languages.language import Language
from webmapreduce.languages.toolchain import Toolchain
from webmapreduce.model.errors import LimitError, ProgramError, WmrError
from webmapreduce.model.job import InputFile, JobSpec, Role, SortOrder
from webmapreduce.model.report import JobResult
from webmapreduce.model.units import size_text
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.storage.disk import Disk, disk_fault
from webmapreduce.storage.text import can_split, read_file, write_text
from webmapreduce.tasks.task import Program


@dataclass(frozen=True)
class Workshop:
    sandbox: Sandbox
    scratch: Path  # each job makes its own folder in this one
    languages: Catalogue
    threads: int

    def run(self, job: JobSpec, output: Path, watch: Watch, work: Callable[["Bench"], None]) -> JobResult:
        """`work` is an engine's own share. It writes the parts, and keeps the ledger."""
        ledger = Ledger(job)
        failure = None

        def tick() -> None:
            ledger.check_time()
            watch(ledger.progress())

        try:
            job.check()
            language = self.languages.named(job.language)
            with self.sandbox.scratch(self.scratch) as folder, atomic_output(output, self.sandbox) as parts:
                work(Bench(job, language, self.sandbox, ledger, Crew(self.threads, tick), folder, parts))
            ledger.notes += why_empty(job, language, ledger.result(None))
        except WmrError as error:
            failure = error.failure
        except OSError as error:
            failure = disk_fault(error).failure
        return ledger.result(failure)


@dataclass
class Bench:
    """All that one job has to work with."""

    job: JobSpec
    language: Language
    sandbox: Sandbox
    ledger: Ledger
    crew: Crew
    folder: Path
    parts: Path

    def __post_init__(self) -> None:
        self.disk = Disk(self.folder, self.job.limits.disk_reserve_bytes)

    def build(self) -> dict[Role, Program]:
        """Each is built in the folder of its role. A mapper whose keys are numbers makes the job's order numeric."""
        sources = self.job.sources
        toolchain = Toolchain(self.language, self.job.limits, self.sandbox, self.crew.stop)

        def build_one(role: Role) -> Program | ProgramError:
            try:
                return build(toolchain, role, sources[role], self.folder / role, test=self.job.test)
            except ProgramError as error:  # held back, so that the mapper's always comes first
                return error

        programs = {}
        for built in self.crew.map(build_one, sources, width=len(sources)):
            if isinstance(built, ProgramError):
                raise built
            programs[built.role] = built
        self.ledger.notes += dict.fromkeys(note for program in programs.values() for note in program.notes)
        if programs[Role.MAPPER].numeric_keys:
            order = SortOrder.of(numeric=True, descending=self.job.sort.descending)
            self.job = dataclasses.replace(self.job, sort=order)
        return programs

    def side_files(self) -> dict[str, Path]:
        """Programs read copies, so that they can reach no dataset, and need not decode."""
        limits = self.job.limits
        room = limits.side_file_bytes

        def claim(size: int) -> None:
            nonlocal room
            self.claim(size)
            if (room := room - size) < 0:
                raise LimitError(f"The side files are larger than the limit of {size_text(limits.side_file_bytes)}.")

        def copy(name: str) -> tuple[str, Path]:
            path = self.folder / f"side-{name}"
            blocks = (block for file in self.job.side_files[name] for block in read_file(file, limits.line_bytes))
            with contextlib.closing(blocks), path.open("wb") as copied:
                for block in blocks:
                    claim(len(block))
                    copied.write(block)
            return name, path

        return dict(self.crew.map(copy, self.job.side_files, width=1))

    def splittable(self, number: int) -> InputFile:
        """One of the inputs, or a copy of it, that can be read from any line on."""
        file = self.job.inputs[number]
        return file if can_split(file) else self.copy_of(number, read_file(file, self.job.limits.line_bytes))

    def copy_of(self, number: int, blocks: Iterable[bytes]) -> InputFile:
        file, path = self.job.inputs[number], self.folder / f"input-{number}"
        return InputFile(file.name, str(path), write_text(blocks, path, self.claim), header=file.header)

    def claim(self, size: int) -> None:
        """For each write to the scratch folder."""
        self.crew.check()
        self.disk.claim(size)
