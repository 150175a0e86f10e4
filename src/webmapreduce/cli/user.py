"""`wmr user`: a site's accounts."""

import click

from webmapreduce.cli.site import SiteCommands

NAMES = click.argument("names", nargs=-1, required=True, metavar="NAME...")


@click.group(cls=SiteCommands)
def user() -> None:
    """Add and list the site's users, and make their links and tokens."""


@user.command()
@NAMES
@click.option("--role", type=click.Choice(["student", "instructor", "admin"]), default="student", show_default=True)
@click.option("--ldap", is_flag=True, help="They log in with the directory's password, and need no link.")
def add(names: tuple[str, ...], role: str, ldap: bool) -> None:
    """Add accounts, and print a one-time link for each."""
    from webmapreduce.web import site
    from webmapreduce.web.accounts import credentials

    for each in credentials.add_users(names, role, from_ldap=ldap):
        click.echo(each if ldap else f"{each}\t{site.address()}{credentials.new_link(each)}")


@user.command()
@NAMES
def reset(names: tuple[str, ...]) -> None:
    """Print a one-time link that sets a new password."""
    from webmapreduce.web import site
    from webmapreduce.web.accounts import credentials

    for each in [credentials.user_named(name) for name in names]:
        click.echo(f"{each}\t{site.address()}{credentials.new_link(each)}")


@user.command()
@NAMES
def token(names: tuple[str, ...]) -> None:
    """Print a new API token for each user, one a line."""
    from webmapreduce.web.accounts import credentials

    for each in [credentials.user_named(name) for name in names]:
        click.echo(credentials.new_token(each, "Made with wmr user token"))


@user.command(name="list")
def list_users() -> None:
    """Print each user's name and role."""
    from webmapreduce.web.accounts.models import User

    for each in User.objects.order_by("username"):
        notes = ["LDAP"] * each.from_ldap + ["may not log in"] * (not each.is_active)
        click.echo("\t".join([each.username, each.role, *notes]))
