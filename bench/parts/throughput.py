"""The four workloads, beside every peer."""

from bench.contest import contest, peers_option
from bench.options import Bench, part
from bench.workloads import SPEED, named, names_argument


@part
@names_argument(SPEED)
@peers_option
def throughput(bench: Bench, names: tuple[str, ...], peers: str) -> None:
    """Four workloads, beside every peer and the limit."""
    contest(bench, "Throughput", named(SPEED, names), peers)
