"""How much each user stores: datasets, outputs, assignments' inputs, and the code, logs and traces of their work."""

from dataclasses import dataclass

from django.db import connection
from django.urls import reverse

from webmapreduce.model.errors import QuotaError
from webmapreduce.model.units import MIB, size_text
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User

RETRY_SECONDS = 600  # waiting frees nothing, but a client needs a figure
# Each relation of a user, and what its rows take.
COUNTED = dict.fromkeys(("datasets", "jobs", "configurations", "works"), "footprint") | {
    "cases": "footprint + expected_size"
}


@dataclass(frozen=True)
class Storage:
    used: int
    quota: int

    @property
    def room(self) -> int:
        return max(0, self.quota - self.used)


@dataclass(frozen=True)
class Item:
    size: int
    name: str
    kind: str  # "dataset" or "job"
    id: int

    @property
    def url(self) -> str:
        return reverse(self.kind, args=[self.id])

    @property
    def delete_url(self) -> str:
        return reverse(f"delete_{self.kind}", args=[self.id])


def storage_of(user: User) -> Storage:
    """In plain SQL, because each job asks several times, and the ORM takes ten times as long to word the question."""
    tables = {User._meta.get_field(name).related_model._meta.db_table: size for name, size in COUNTED.items()}  # type: ignore[union-attr]
    sums = (f"(SELECT COALESCE(SUM({size}), 0) FROM {table} WHERE owner_id = %s)" for table, size in tables.items())
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {' + '.join(sums)}", [user.id] * len(tables))
        (used,) = cursor.fetchone()
    return Storage(
        int(used), site.settings().limits.storage_bytes if user.storage_mib is None else user.storage_mib * MIB
    )


def largest(user: User, count: int) -> list[Item]:
    datasets = user.datasets.order_by("-footprint").values_list("footprint", "path", "id")[:count]
    jobs = user.jobs.order_by("-footprint").values_list("footprint", "name", "id")[:count]
    items = [Item(size, path, "dataset", number) for size, path, number in datasets]
    items += [Item(size, f"job {number}, {name}", "job", number) for size, name, number in jobs]
    return sorted(items, key=lambda item: -item.size)[:count]


def check_storage(user: User, more: int) -> None:
    if more > storage_of(user).room:
        raise QuotaError(f"Your storage is too full for this. {make_room(user)}", RETRY_SECONDS)


def make_room(user: User) -> str:
    storage = storage_of(user)
    items = "; ".join(f"{item.name} ({size_text(item.size)})" for item in largest(user, 3))
    advice = (
        f"Try again when you have deleted something, on your account's Storage page. The largest: {items}."
        if items
        else "Ask for a larger one."
    )
    return f"You have used {size_text(storage.used)} of your quota of {size_text(storage.quota)}. {advice}"
