"""`wmr worker`: run a site's standard jobs."""

import click


@click.command()
@click.option("--parent", type=int, hidden=True, help="End if this process does.")
def worker(parent: int | None) -> None:
    """Run a further worker for the site in WMR_DATA."""
    from webmapreduce.web import site

    if parent:
        site.end_with_parent(parent)
        site.start_django()
    else:
        site.open_site()
        click.echo(f"Taking jobs from {site.settings().data}. Ctrl+C stops this worker.", err=True)
    from webmapreduce.web.jobs.worker import Worker

    Worker().run()
