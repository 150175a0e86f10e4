"""How much each user stores: datasets, outputs, assignments' inputs, and the code, logs and traces of their work."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import F, Sum
from django.urls import reverse

from webmapreduce.model.errors import QuotaError
from webmapreduce.model.units import MIB, size_text
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User

RETRY_SECONDS = 600  # waiting frees nothing, but a client needs a figure
COUNTED = (
    *(f"{relation}__footprint" for relation in ("datasets", "jobs", "configurations", "works")),
    F("cases__footprint") + F("cases__expected_size"),
)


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
    return storage_of_each([user])[user]


def storage_of_each(users: Sequence[User]) -> dict[User, Storage]:
    used: Counter[int] = Counter()
    for sizes in COUNTED:
        totals = User.objects.filter(id__in=[user.id for user in users]).values_list("id")
        used.update(dict(totals.annotate(total=Sum(sizes, default=0))))
    default = site.settings().limits.storage_bytes
    return {x: Storage(used[x.id], default if x.storage_mib is None else x.storage_mib * MIB) for x in users}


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
