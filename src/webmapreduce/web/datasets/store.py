"""Add, rename and remove datasets."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from django.db import transaction
from django.dispatch import Signal
from django.utils.text import slugify

from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.units import plural
from webmapreduce.storage.importing import Upload, import_uploads
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.locations import locate
from webmapreduce.storage.text import encoding_named, read_file
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.datasets.shelf import discard, shelving
from webmapreduce.web.quota import check_storage

NAME_CHARACTERS = 120
PROBLEMS_LISTED = 10

# Sent inside the transaction, with `dataset`. What uses a dataset may follow it, or object by raising.
renaming = Signal()  # also with `path`, the new one
removing = Signal()


def add(
    owner: User | None,
    uploads: Sequence[Upload],
    encoding: str = "utf-8",
    name: str = "",
    *,
    typed: bool = False,
    here: bool = False,
    course: Course | None = None,
) -> tuple[Dataset, bool]:
    """A dataset with this content, and whether it is new. With no owner it is public, and with a course its members'.

    Content that the owner has already is not stored again. Asked for by a new name, it gets that name as well.
    What is typed, or wanted `here`, stays in the data folder, so that tests can read it whatever befalls HDFS.
    """
    name = name and _checked(name)
    with site.scratch() as folder:
        (folder / "files").mkdir()
        imported = import_uploads(uploads, encoding_named(encoding), folder / "files", site.settings().limits)
        same = Dataset.objects.filter(owner=owner, course=course, digest=imported.digest).order_by("id")
        same = same.exclude(location__startswith="hdfs://") if here or typed else same

        def fitting(twins: Iterable[Dataset]) -> Dataset | None:
            return next((x for x in twins if (x.name == name if name else typed or x.kind != Dataset.Kind.TYPED)), None)

        if twin := fitting(same.all()):  # as with each test after the first, which then waits for no disk
            return twin, False
        with shelving(imported.path, here=here or typed) as shelve, transaction.atomic():
            twins = list(same.all())
            if twin := fitting(twins):
                return twin, False
            if owner and not twins:
                check_storage(owner, imported.footprint)
            dataset = Dataset.objects.create(
                owner=owner,
                course=course,
                kind=Dataset.Kind.TYPED if typed else Dataset.Kind.STORED,
                path=free_path(course.folder if course else tree.data_folder(owner), name or _suggested(imported.name)),
                location=twins[0].location if twins else shelve(),
                size=imported.size,
                footprint=0 if twins else imported.footprint,
                lines=imported.lines,
                files=imported.files,
                digest=imported.digest,
            )
    return dataset, True


def add_text(owner: User, text: str) -> Dataset:
    with site.scratch() as folder:
        (folder / "text").write_bytes(text.encode(errors="surrogatepass"))
        name = f"typed-{'-'.join(slugify(text[:60]).split('-')[:4]) or 'input'}.txt"
        return add(owner, [Upload(name, folder / "text")], typed=True)[0]


def mount(given: str, encoding: str = "utf-8", name: str = "") -> Dataset:
    """Publish a file or folder of this machine, HDFS or S3 without copying it, if all of it decodes."""
    settings, source, encoding = site.settings(), locate(given).resolve(), encoding_named(encoding)
    for own in (settings.data, *([locate(settings.storage).resolve()] if settings.storage else [])):
        first, second = (f"{str(path).rstrip('/')}/" for path in (own, source))
        if first.startswith(second) or second.startswith(first):
            raise InputError(f"{source} overlaps the site's own data folder, so it cannot be mounted.")
    name = _checked(name or source.name)
    files = list_files(source, str(source), encoding, follow_links=False)
    if not files or not (source.is_file() or source.is_dir()):
        raise InputError(f"{source} holds no ordinary files. Links, and names that start with . or _, are skipped.")
    lines, problems = 0, []
    for file in files:
        try:
            lines += sum(block.count(b"\n") for block in read_file(file, settings.limits.line_bytes))
        except WmrError as error:
            problems.append(str(error))
    if problems:
        heading = f"Nothing was mounted, because {plural(len(problems), 'file')} cannot be read as text:"
        raise InputError("\n".join([heading, *problems[:PROBLEMS_LISTED]]))
    with transaction.atomic():
        return Dataset.objects.create(
            kind=Dataset.Kind.MOUNTED,
            path=free_path(tree.SHARED, name),
            location=str(source),
            encoding=encoding,
            size=sum(file.size for file in files),
            lines=lines,
            files=len(files),
        )


@transaction.atomic
def rename(dataset: Dataset, name: str) -> None:
    dataset.refresh_from_db()
    path = f"{dataset.path.rpartition('/')[0]}/{_checked(name)}"
    if dataset.kind == Dataset.Kind.OUTPUT:
        raise InputError("A job's output is named after its job.")
    if Dataset.objects.filter(path=path).exclude(id=dataset.id).exists():
        raise InputError(f"There is a dataset at {path} already.")
    renaming.send(Dataset, dataset=dataset, path=path)
    dataset.path = path
    dataset.save(update_fields=["path"])


@transaction.atomic
def remove(dataset: Dataset) -> None:
    removing.send(Dataset, dataset=dataset)
    dataset.delete()
    if twin := Dataset.objects.filter(location=dataset.location).first():
        Dataset.objects.filter(id=twin.id).update(footprint=twin.footprint + dataset.footprint)
    elif dataset.kind != Dataset.Kind.MOUNTED:
        discard(dataset.location)


def _checked(name: str) -> str:
    name = name.strip()
    if name in ("", ".", "..") or "/" in name or len(name) > NAME_CHARACTERS or not name.isprintable():
        raise InputError(
            f"A dataset's name needs 1 to {NAME_CHARACTERS} printable characters with no slash, and cannot be . or .."
        )
    return name


def _suggested(name: str) -> str:
    """A file's own name, made fit to be typed as a path."""
    return "".join(filter(str.isprintable, name))[-NAME_CHARACTERS:].strip().rstrip(".") or "data"


def free_path(folder: str, name: str) -> str:
    wanted = PurePosixPath(folder, name)
    taken = set(Dataset.objects.filter(path__startswith=f"{folder}/{wanted.stem}").values_list("path", flat=True))
    numbered = (f"{folder}/{wanted.stem}-{number}{wanted.suffix}" for number in itertools.count(2))
    return next(path for path in itertools.chain([str(wanted)], numbered) if path not in taken)
