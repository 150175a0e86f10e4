"""Turn what a user hands in (files, folders, archives) into plain UTF-8 files with LF."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from webmapreduce.model.errors import InputError, LimitError
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import printable, size_text
from webmapreduce.storage.archives import open_archive
from webmapreduce.storage.disk import ENTRY_BYTES, Disk, disk_fault, footprint
from webmapreduce.storage.listing import is_hidden
from webmapreduce.storage.text import ARCHIVES, COMPRESSED, read_stream, write_text

NAME_BYTES, PATH_BYTES, MOST_FOLDERS = 255, 3000, 20
# Windows leaves these in folders, as macOS leaves hidden files.
CLUTTER = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Upload:
    name: str  # with its folders, if it came in one
    path: Path


@dataclass(frozen=True)
class Imported:
    path: Path  # a file or a folder
    name: str  # a suggestion
    size: int
    footprint: int
    lines: int
    files: int
    digest: str  # the same for the same content


def import_uploads(uploads: Sequence[Upload], encoding: str, folder: Path, limits: Limits) -> Imported:
    """Write the files into `folder`, which is empty. The caller removes it if this fails."""
    importer = _Importer(folder, encoding, limits, Disk(folder, limits.disk_reserve_bytes))
    alone = len(uploads) == 1 and "/" not in uploads[0].name
    if len({_steps(upload.name)[0] for upload in uploads}) > 1:  # so each will be inside the dataset's own folder
        uploads = [upload for upload in uploads if not is_hidden(_steps(upload.name)[0])]
    for upload in uploads:
        if suffix := next((each for each in ARCHIVES if upload.name.lower().endswith(each)), ""):
            importer.add_archive(upload, upload.name[: -len(suffix)], alone)
        elif alone or not _skipped(upload.name):
            with upload.path.open("rb") as stream:
                importer.add(upload.name, stream)
    if not importer.digests:
        raise InputError("There is no file to store. Files whose names start with . or _ are skipped.")
    return importer.finish(single=alone and not uploads[0].name.lower().endswith(ARCHIVES))


def _steps(name: str) -> list[str]:
    steps = [step for step in name.replace("\\", "/").split("/") if step not in ("", ".")]
    sizes = [len(step.encode(errors="replace")) for step in steps]
    too_long = len(steps) > MOST_FOLDERS or max(sizes, default=0) > NAME_BYTES or sum(sizes) > PATH_BYTES
    if not steps or ".." in steps or "\0" in name or too_long:
        raise InputError(f"A file cannot be stored under the name {_shown(name)}.")
    return [step.encode(errors="replace").decode() for step in steps]


def _shown(name: object) -> str:
    return printable(str(name)[:300])


def _skipped(name: str) -> bool:
    """A folder that was picked counts whatever its own name; what is inside it may not."""
    steps = _steps(name)
    return any(map(is_hidden, steps[1:] or steps)) or steps[0] == "__MACOSX" or steps[-1].lower() in CLUTTER


@dataclass
class _Importer:
    folder: Path
    encoding: str
    limits: Limits
    disk: Disk
    digests: dict[PurePosixPath, bytes] = field(default_factory=dict)
    entries: set[PurePosixPath] = field(default_factory=set)  # files and folders
    size: int = 0
    lines: int = 0
    seen: int = 0

    def add_archive(self, upload: Upload, stem: str, alone: bool) -> None:
        if not alone and _skipped(upload.name):
            return
        stated = 0
        with open_archive(upload.path, upload.name, self.limits.upload_files) as members:
            for member in members:
                stated += member.size
                self._check(stated)
                name = f"{stem if stem.strip('.') else 'archive'}/{member.name}"
                if member.is_link and not _skipped(name):
                    raise InputError(f"{_shown(name)} is a link. Make the archive with the file itself in its place.")
                if not member.open or _skipped(name):
                    self._count_file()
                    continue
                with member.open() as stream:
                    self.add(name, stream)

    def add(self, name: str, stream: IO[bytes]) -> None:
        self._count_file()
        given = PurePosixPath(*_steps(name))
        stored = given.with_suffix("") if given.suffix.lower() in COMPRESSED else given
        if stored.suffix.lower() in COMPRESSED:
            raise InputError(f"{_shown(given)} is compressed twice. Unpack it once first.")
        path = self.folder / stored
        if path.exists() or any(parent in self.digests for parent in stored.parents):
            raise InputError(f"Two of the files would be stored as {_shown(stored)}. Rename one.")
        new_entries = {stored, *stored.parents[:-1]} - self.entries
        self.disk.claim(len(new_entries) * ENTRY_BYTES)
        self.entries |= new_entries
        digest = hashlib.sha256()

        def tallied(blocks: Iterable[bytes]) -> Iterator[bytes]:
            for block in blocks:
                self.size, self.lines = self.size + len(block), self.lines + block.count(b"\n")
                self._check(self.size)
                digest.update(block)
                yield block

        blocks = read_stream(stream, _shown(given), given.name, self.encoding, self.limits.line_bytes)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(tallied(blocks), path, self.disk.claim)
        except OSError as error:  # or it would pass for damage to an archive
            raise disk_fault(error) from error
        self.digests[stored] = digest.digest()

    def finish(self, *, single: bool) -> Imported:
        """Folders that only wrap everything else are dropped, and the innermost gives the name."""
        names = sorted(self.digests)
        top = names[0] if single else PurePosixPath(os.path.commonpath([name.parent for name in names]))
        digest = hashlib.sha256()
        for name in names:
            digest.update(str(name.relative_to(top)).encode() + b"\0" + self.digests[name])
        suggestion = top.name or f"{names[0].stem}-and-{len(names) - 1}-more"
        taken = footprint(self.size, len(self.entries))
        return Imported(self.folder / top, suggestion, self.size, taken, self.lines, len(names), digest.hexdigest())

    def _check(self, size: int) -> None:
        if size > self.limits.upload_bytes:
            raise too_large(self.limits)

    def _count_file(self) -> None:
        self.seen += 1
        if self.seen > self.limits.upload_files:
            raise too_many(self.limits)


def too_large(limits: Limits) -> LimitError:
    return LimitError(f"An upload may hold at most {size_text(limits.upload_bytes)}, after unpacking.")


def too_many(limits: Limits) -> LimitError:
    return LimitError(f"An upload may hold at most {limits.upload_files:,} files.")
