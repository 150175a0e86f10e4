"""The errors that mean that the database is of no use for now, and words for them."""

import sqlite3

from django.db import InterfaceError, OperationalError

OUTAGES = (OperationalError, InterfaceError)
POSTGRESQL_FULL = "53100"


def outage_text(error: BaseException) -> str:
    codes = [getattr(error.__cause__, name, None) for name in ("sqlite_errorcode", "sqlstate")]
    if sqlite3.SQLITE_FULL in codes or POSTGRESQL_FULL in codes:
        return "The site's database cannot be written to, because its disk is full."
    return "The site's database is not answering."
