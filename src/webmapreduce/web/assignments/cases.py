"""Copy inputs into an assignment, and remove them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils.text import slugify

from webmapreduce.model.errors import InputError, LimitError
from webmapreduce.model.job import InputFile
from webmapreduce.storage.disk import Disk, footprint
from webmapreduce.storage.importing import too_large, too_many
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.text import read_file, write_text
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.assignments import grading
from webmapreduce.web.assignments.models import Assignment, Case
from webmapreduce.web.assignments.paths import file_names, plain_name
from webmapreduce.web.datasets import store, tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.datasets.shelf import discard, shelving

MOST_CASES = 20

Content = tuple[str, Sequence[InputFile]]  # a path, and the files at it


def content_at(user: User, path: str) -> Content:
    return path, tree.files_at(user, path)


def add_given(assignment: Assignment, owner: User, given: Sequence[tuple[str, str]], *, hidden: bool) -> Case:
    """For each slot, a path or else some text."""
    with site.scratch() as folder:
        contents = []
        for number, (path, text) in enumerate(given):
            (typed := folder / str(number)).write_text(text, encoding="utf-8")
            contents.append(content_at(owner, tree.tidy(path)) if path else ("", list_files(typed, "")))
        return add(assignment, owner, contents, hidden=hidden)


def warnings(case: Case, copied_from: Sequence[str]) -> Iterator[str]:
    """What its author should know about a new case."""
    if case.hidden and any(not tree.tidy(path).startswith("/users/") for path in copied_from):
        yield "Students can read the dataset that it was copied from."
    first = case.assignment.cases.exclude(id=case.id).first()
    if first and file_names(first) != file_names(case):
        yield (
            f"Its files do not have the same names as those of {first.label.lower()}. "
            "Code that picks out files by name may fail on it, so tell students to read the whole folder."
        )


def add(assignment: Assignment, owner: User, contents: Sequence[Content], *, hidden: bool) -> Case:
    """There is one of `contents` for each of the assignment's slots."""
    files = {}
    for (slot, _), (path, found) in zip(assignment.slots, contents, strict=True):
        if not found:
            raise InputError(f"{path} holds no files.")
        for file in found:
            name = slot + plain_name(file.name.removeprefix(path))
            if name in files:
                raise InputError(f"{file.name} is there both packed and unpacked. Keep one of the two.")
            files[name] = file
    with site.scratch() as scratch:
        size, lines = _copy(files, scratch / "case")
        with shelving(scratch / "case", here=True) as shelve, transaction.atomic():
            if assignment.cases.count() >= MOST_CASES:
                raise LimitError(f"An assignment may have at most {MOST_CASES} inputs.")
            quota.check_storage(owner, footprint(size, len(files)))
            number = assignment.cases.filter(hidden=hidden).aggregate(last=Max("number", default=0))["last"] + 1
            name = f"{slugify(assignment.title)[:60].strip('-_') or 'assignment'}-input-{number}"
            path = store.free_path(assignment.course.folder, name)
            shared = {"owner": owner, "path": path, "location": shelve(), "size": size}
            case = Case(assignment=assignment, hidden=hidden, number=number, **shared)
            case.footprint = footprint(size, len(files))
            if not hidden:
                figures = {"lines": lines, "files": len(files), "description": f"{case.label} of {assignment}."}
                kind, course = Dataset.Kind.STORED, assignment.course
                case.dataset = Dataset.objects.create(kind=kind, course=course, **shared, **figures)
            case.save()
            grading.catch_up(assignment)
    return case


@transaction.atomic
def remove(case: Case) -> None:
    assignment = case.assignment
    if not case.hidden and assignment.cases.filter(hidden=False).count() == 1 and grading.counted(assignment).exists():
        raise InputError("This is the last visible input, and students have handed in. Add another one first.")
    case.delete()


def _copy(files: dict[str, InputFile], folder: Path) -> tuple[int, int]:
    """Returns the size and the number of lines."""
    limits = site.settings().limits
    disk, size, lines = Disk(folder.parent, limits.disk_reserve_bytes), 0, 0

    def counted(blocks: Iterable[bytes]) -> Iterable[bytes]:
        nonlocal size, lines
        for block in blocks:
            size, lines = size + len(block), lines + block.count(b"\n")
            if size > limits.upload_bytes:
                raise too_large(limits)
            yield block

    if len(files) > limits.upload_files:
        raise too_many(limits)
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_text(counted(read_file(file, limits.line_bytes)), folder / name, disk.claim)
    return size, lines


def refuse_change(dataset: Dataset, **_: Any) -> None:
    if case := Case.objects.filter(dataset=dataset).first():
        raise InputError(f"{dataset.path} is an input of the assignment “{case.assignment}”. Remove it there.")


def discard_files(instance: Case, **_: Any) -> None:
    """However a case comes to be deleted."""
    grading.discard_expected(instance)
    if instance.dataset:
        store.remove(instance.dataset)
    else:
        discard(instance.location)
