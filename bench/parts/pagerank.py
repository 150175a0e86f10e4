"""Ten rounds of the gallery's PageRank, beside a shell loop."""

import dataclasses
import shlex
from pathlib import Path

from bench import table
from bench.measure import WMR, Measure, call, measure, shell
from bench.options import Bench, part
from bench.race import Runner, race
from bench.systems import pipeline, wmr
from bench.workloads import Job
from webmapreduce.model.units import MIB

ROUNDS, GRAPH_BYTES = 10, 12 * MIB
PARAMS = ("damping=0.85", "tolerance=0.0001")
LOOP = "shell loop"


@part
def pagerank(bench: Bench) -> None:
    """Ten rounds of PageRank on a million edges, beside a shell loop."""
    with bench.scratch() as scratch:
        code, edges, ranks = scratch / "example", scratch / "edges.txt", scratch / "ranks"
        call([WMR, "example", "pagerank", code])
        call([WMR, "dataset", "generate", "links", edges, "--size", str(bench.scaled(GRAPH_BYTES))])
        wmr.run(Job("links", code / "links_mapper.py", code / "links_reducer.py", edges), ranks)
        job = Job("pagerank", code / "rank_mapper.py", code / "rank_reducer.py", ranks / "part-r-00000")
        ours = wmr.runners("--repeat", str(ROUNDS), *(f"--param={each}" for each in PARAMS))
        runs = race(job, ours | {LOOP: Runner(_loop)}, bench.rounds, scratch)
        count = edges.read_bytes().count(b"\n")
    rows = [[name, run, table.ratio(runs[LOOP], run)] for name, run in runs.items()]
    title = f"PageRank, {ROUNDS} rounds on {count:,} edges"
    table.show(title, [["system", "time", "loop / it"], *rows], "The outputs agree, byte for byte.")


def _loop(job: Job, output: Path) -> Measure:
    """The reducer indexes its values, so it is given lists."""
    first, last, new = (shlex.quote(str(path)) for path in (job.data, output, output.with_name("new")))
    filters = pipeline.filters(job, "--lists", *PARAMS)
    one_round = pipeline.script(dataclasses.replace(job, data=output), *filters)
    return measure(
        shell(f"ln -s {first} {last}; for _ in {{1..{ROUNDS}}}; do {one_round} >{new}; mv {new} {last}; done")
    )
