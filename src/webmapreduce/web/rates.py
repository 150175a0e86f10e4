"""Limits on how often something may happen."""

import math
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from webmapreduce.model.errors import QuotaError
from webmapreduce.model.units import plural


def check_rate(newest_first: "QuerySet[Any, datetime]", most: int, period: timedelta, message: str) -> None:
    """Refuse one more event if `most` of these times fall within the period, and say when to try again."""
    now = timezone.now()
    oldest = next(iter(newest_first[most - 1 : most]), None) if most else now
    if oldest and oldest + period > now:
        wait = math.ceil((oldest + period - now).total_seconds())
        words = plural(wait, "second") if wait < 120 else plural(math.ceil(wait / 60), "minute")
        raise QuotaError(f"{message} Try again in {words}.", wait)
