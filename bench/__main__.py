"""The benchmark's command line: one command for each part."""

import os
import signal
from typing import Any

import click

from bench.options import shared_options
from bench.parts import browser, fresh, growth, hadoop, lab, languages, latency, pagerank, throughput

DEFAULT = (
    throughput.throughput,
    hadoop.hadoop,
    pagerank.pagerank,
    latency.latency,
    browser.browser,
    lab.lab,
    languages.languages,
)


@click.group(
    commands=[*DEFAULT, fresh.fresh, growth.growth],
    invoke_without_command=True,
    context_settings={"show_default": True},
)
@shared_options
@click.pass_context
def main(context: click.Context, /, **options: Any) -> None:
    """Run one part, or else all but fresh and growth. Every output is checked."""
    # Either would slow some of the programs that are timed.
    for name in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that clusters and sites are stopped
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: options}
    else:
        for command in DEFAULT:
            context.invoke(command, **options)


if __name__ == "__main__":
    main()
