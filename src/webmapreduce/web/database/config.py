"""From the setting `database` to Django's description of one."""

from typing import Any
from urllib.parse import urlsplit

from webmapreduce.model.errors import InputError
from webmapreduce.settings import Settings
from webmapreduce.web.extras import require_extra

SQLITE_FILE = "site.sqlite3"
WAIT_SECONDS = 30  # for a turn to write
WRITES = ("INSERT", "UPDATE", "DELETE")
# It never repeats the URL, which may hold a password.
BAD_URL = (
    "The setting database must be a URL like postgresql://USER:PASSWORD@HOST/NAME. "
    "Write punctuation in a password with percent signs, as in %40 for @."
)
# So that a server or a network that has gone silent becomes an error.
TIMEOUTS = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 10, "tcp_user_timeout": 30_000}


def database_config(settings: Settings) -> dict[str, Any]:
    if settings.database:
        return _postgresql(settings.database)
    return {
        "ENGINE": "webmapreduce.web.database.sqlite",
        "NAME": settings.data / SQLITE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": WAIT_SECONDS,
            "init_command": "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgresql://", "postgres://")):
        raise InputError(BAD_URL)
    require_extra("postgresql", "database", "psycopg", "dj_database_url")
    import dj_database_url

    try:
        parts, config = urlsplit(url), dj_database_url.parse(url)
    except ValueError:
        raise InputError(BAD_URL) from None
    # A stray @ means that part of a password would pass for a name, which an error could show.
    if not config["NAME"] or "@" in parts.path + parts.query + parts.fragment:
        raise InputError(BAD_URL)
    options = {"application_name": "webmapreduce", **TIMEOUTS, **config.get("OPTIONS", {})}
    return {**config, "ENGINE": "webmapreduce.web.database.postgresql", "OPTIONS": options}
