"""`wmr serve`: the site and a worker."""

import ipaddress
import os
import socket

import click

from webmapreduce.sandbox.client import NO_SANDBOX


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves other machines too.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one.")
def serve(host: str, port: int) -> None:
    """Serve the site, with a worker that runs its jobs."""
    from webmapreduce.web import server, site

    address, port = server.claim_port(host, port)
    site.open_site()
    from webmapreduce.web.accounts import credentials

    settings, listening = site.settings(), ipaddress.ip_address(address)
    name = socket.gethostname() if listening.is_unspecified else f"[{host}]" if ":" in host else host
    # A loopback site answers only to its own names, so that no web page can reach it under another.
    os.environ["WEBMAPREDUCE_SERVED_HOST"] = name if listening.is_loopback or settings.url else "*"
    served = f"http://{name}:{port}"
    (settings.data / "address").write_text(served)
    where = f"{settings.url.rstrip('/')} and listens on {served}" if settings.url else served
    lines = [f"webmapreduce is running at {where}", f"Its data is in {settings.data}. Ctrl+C stops it."]
    if site.owner_mode():
        lines.append(f"Owner mode: one account, and no sign-up. {NO_SANDBOX}")
    if credentials.needs_administrator():
        link = site.address() + credentials.new_link(None)
        lines.append(f"\nSet up the administrator with this one-time link:\n\n    {link}\n")
    server.serve(address, port, when_ready=lambda: click.echo("\n".join(lines)))
