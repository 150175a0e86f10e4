"""From a path that a user typed to the files behind it. No other way leads from a request to a file."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import InputFile
from webmapreduce.model.units import printable
from webmapreduce.storage.listing import is_hidden, list_files
from webmapreduce.storage.locations import AnyPath, RemotePath
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.access import Needs, courses_of, courses_open_to
from webmapreduce.web.datasets.models import Dataset

SHARED = "/shared"
COMPLETIONS = 20


@dataclass(frozen=True)
class Place:
    """A dataset, or a file or folder within one."""

    dataset: Dataset
    path: str
    location: AnyPath


def data_folder(owner: User | None) -> str:
    return f"/users/{owner.username}/data" if owner else SHARED


def output_folder(owner: User) -> str:
    return f"/users/{owner.username}/out"


def readable(user: User) -> QuerySet[Dataset]:
    return Dataset.objects.filter(Q(owner=user, course=None) | Q(owner=None) | Q(course__in=courses_open_to(user)))


def published(user: User) -> QuerySet[Dataset]:
    """Those of the user's courses, and then the public ones."""
    return Dataset.objects.filter(Q(owner=None) | Q(course__in=courses_of(user))).order_by("path")


def changeable(user: User) -> QuerySet[Dataset]:
    managed = Q(owner=user, course=None) | Q(course__in=courses_open_to(user, Needs.INSTRUCTOR))
    return Dataset.objects.filter(managed | Q(owner=None) if user.is_admin else managed)


def tidy(path: str) -> str:
    return "/" + "/".join(filter(None, path.strip().split("/")))


def find(user: User, path: str, *, ask_store: bool = True) -> list[Place]:
    """What a tidy path covers: one place, or each dataset of a top folder.

    In a transaction, do not `ask_store` whether a file on HDFS or S3 exists: the whole site would wait for the answer.
    """
    steps = path.split("/")
    depth = 3 if steps[1:2] == ["shared"] else 4 if steps[1:2] == ["courses"] else 5
    if len(steps) < depth:
        if path in (SHARED, data_folder(user), output_folder(user), *(each.folder for each in courses_open_to(user))):
            inside = readable(user).filter(path__startswith=f"{path}/").order_by("path")
            return [Place(dataset, dataset.path, dataset.root) for dataset in inside]
    elif "\0" not in path and not any(map(is_hidden, steps[depth:])):  # which includes `..`
        with contextlib.suppress(OSError, ValueError, RuntimeError, Dataset.DoesNotExist):
            dataset, within = Dataset.objects.get(path="/".join(steps[:depth])), "/".join(steps[depth:])
            if (dataset.owner_id == user.id and not dataset.course_id) or readable(user).contains(dataset):
                location = dataset.root.resolve() / within if within else dataset.root.resolve()
                if (isinstance(location, RemotePath) and not (within and ask_store)) or _is_there(location):
                    return [Place(dataset, path, location)]
    raise InputError(f"There is no file or folder at {printable(path[:300])}. The Datasets page lists your paths.")


def _is_there(location: AnyPath) -> bool:
    """With no link on the way to it."""
    return location.resolve() == location and (location.is_file() or location.is_dir())


def files_in(places: Iterable[Place]) -> Iterator[InputFile]:
    for place in places:
        yield from list_files(place.location, place.path, place.dataset.encoding, follow_links=False)


def files_at(user: User, path: str) -> list[InputFile]:
    return list(files_in(find(user, path)))


def completions(user: User, typed: str) -> list[str]:
    """Paths that go on from what has been typed."""
    datasets = readable(user).filter(path__icontains=typed.replace("\0", "")).order_by("-id")
    found = list(datasets.values_list("path", flat=True)[:COMPLETIONS])
    if not found:
        with contextlib.suppress(InputError):
            names = (file.name for file in files_at(user, tidy(typed.rpartition("/")[0])))
            found = [name for name in names if name.startswith(typed)][:COMPLETIONS]
    return found
