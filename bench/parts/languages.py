"""Each language's starter word count, beside a plain streaming program in the same language."""

import functools
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from bench.measure import WMR, Measure, measure
from bench.options import Bench, part
from bench.outputs import digest
from bench.race import SLOW_SECONDS
from bench.systems.pipeline import piped
from bench.workloads import WORD_COUNT, Job
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.languages.language import Language
from webmapreduce.model.job import JobSpec, Role
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import load_settings
from webmapreduce.storage.listing import list_files

PEERS = Path(__file__).parents[1] / "peers"
TEST_ROUNDS = 5
HEADING = (
    f"{'language':12}{'wmr':>9}{'pipeline':>10}{'ratio':>7}{'to Python':>11}"
    f"{'edited test':>13}{'toolchain':>11}{'share':>7}{'repeated':>10}"
)


@dataclass(frozen=True)
class Peer:
    build: list[list[str]]
    mapper: list[str]
    reducer: list[str]


@part
@click.argument("names", nargs=-1, metavar="[LANGUAGE]...")
def languages(bench: Bench, names: tuple[str, ...]) -> None:
    """Each language's word count and test job, beside its own pipeline."""
    if unknown := set(names) - {each.id for each in catalogue_of(load_settings()).usable()}:
        raise click.BadParameter(f"no usable language has the id {', '.join(sorted(unknown))}.")
    click.secho("\nLanguages", bold=True)
    click.echo(HEADING)
    for row in _rows(names, WORD_COUNT.scaled(bench).job(bench), bench.folder, bench.rounds):
        click.echo(row)
    click.echo("The outputs agree, byte for byte.")


def _rows(names: tuple[str, ...], job: Job, folder: Path, rounds: int) -> Iterator[str]:
    """Python comes first, because every language is also set beside its pipeline."""
    languages = sorted(catalogue_of(load_settings()).usable(), key=lambda each: each.id != "python3")
    pipelines: dict[Path, tuple[float, str]] = {}
    for language in languages:
        source = next((PEERS / each.name for each in language.folders if (PEERS / each.name).exists()), None)
        if not source or language.missing_tools or (names and language.id not in (*names, "python3")):
            yield f"{language.id:12}not run"
            continue
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            work = Path(shutil.copytree(source, Path(scratch, "peer"))).resolve()
            # The same Python as ours, and not whatever is first on the PATH.
            peer = Peer(**tomllib.loads((work / "peer.toml").read_text().replace('"python3"', repr(sys.executable))))
            edited, bare, repeated = _time_tests(language, peer, work)
            ours = _median(rounds, functools.partial(_word_count, language, job.data, work))
            if source not in pipelines:
                mapper, reducer = (
                    f"(cd {shlex.quote(str(work))}; {shlex.join(x)})" for x in (peer.mapper, peer.reducer)
                )
                seconds = _median(rounds, functools.partial(piped, job, mapper, reducer, work / "piped"))
                pipelines[source] = seconds, digest([work / "piped"])
            theirs, expected = pipelines[source]
            if digest(sorted(work.glob("out/part-*"))) != expected:
                sys.exit(f"{language.id}: the outputs differ")
        python = pipelines[PEERS / "python3"][0]
        yield (
            f"{language.id:12}{ours:7.2f} s{theirs:8.2f} s{theirs / ours:7.2f}{python / ours:11.2f}"
            f"{edited * 1000:10.0f} ms{bare * 1000:8.0f} ms{edited / bare:7.2f}{repeated * 1000:7.0f} ms"
        )


def _median(rounds: int, run: Callable[[], Measure]) -> float:
    """A slow run is not repeated."""
    first = run().seconds
    return statistics.median([first, *(run().seconds for _ in range(rounds - 1) if first < SLOW_SECONDS)])


def _word_count(language: Language, data: Path, work: Path) -> Measure:
    shutil.rmtree(work / "out", ignore_errors=True)
    command: list[str | Path] = [WMR, "run", "--language", language.id, "--input", data, "--reduces", "2"]
    for role in (Role.MAPPER, Role.REDUCER):
        (work / f"our-{role}").write_text(language.starter(role), encoding="utf-8")
        command += [f"--{role}", work / f"our-{role}"]
    return measure([*command, "--output", work / "out"])


def _time_tests(language: Language, peer: Peer, work: Path) -> tuple[float, float, float]:
    """A test job with both programs edited; the bare toolchain building and starting two; and the same test again."""
    (work / "fish").write_text("one fish two fish\nred fish blue fish\n")
    inputs = tuple(list_files(work / "fish", "fish"))

    def bare() -> None:
        for command in (*peer.build, peer.mapper, peer.reducer):
            subprocess.run(command, cwd=work, stdin=subprocess.DEVNULL, capture_output=True, check=True)

    with Sandbox(for_owner=True) as sandbox:
        engine = LocalEngine(sandbox, work, Slots(2), catalogue_of(load_settings()))

        def test(edit: str) -> Callable[[], None]:
            mapper, reducer = (language.starter(role) + edit for role in (Role.MAPPER, Role.REDUCER))

            def run() -> None:
                result = engine.run(
                    JobSpec(language.id, mapper, reducer, inputs, test=True), work / "t", lambda _: None
                )
                if result.failure:
                    sys.exit(f"{language.id}: {result.failure}")
                shutil.rmtree(work / "t")

            return run

        test("")()  # prepares the harness, as a site does at its start
        times = []
        for _ in range(TEST_ROUNDS):
            edit = f"{time.time_ns():b}".replace("0", " ").replace("1", "\n")  # white space is new in any language
            times.append([_seconds(step) for step in (test(edit), bare, test(edit))])
    edited, toolchain, repeated = map(statistics.median, zip(*times, strict=True))
    return edited, toolchain, repeated


def _seconds(step: Callable[[], None]) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began
