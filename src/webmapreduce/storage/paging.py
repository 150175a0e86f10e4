"""Read any page of an output folder at once, through an index of where its lines start."""

import bisect
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.model.units import KIB
from webmapreduce.storage.locations import AnyPath

INDEX = "_index"
STEP_BYTES = 256 * KIB
SHOWN_BYTES = 16 * KIB  # of one line


def parts_in(folder: AnyPath) -> list[AnyPath]:
    return sorted((path for path in folder.iterdir() if path.name.startswith("part-")), key=lambda path: path.name)


def whole_lines(parts: Sequence[AnyPath]) -> Iterator[bytes]:
    """The exact bytes of our own output files, in blocks."""
    for part in parts:
        with part.open("rb") as file:
            while block := file.read(STEP_BYTES) + file.readline():
                yield block


def write_index(folder: Path) -> None:
    """Each entry is a block's first line, its part, its offset and its size."""
    entries: list[tuple[int, str, int, int]] = []
    lines = 0
    for part in parts_in(folder):
        offset = 0
        for block in whole_lines([part]):
            entries.append((lines, part.name, offset, len(block)))
            lines, offset = lines + block.count(b"\n"), offset + len(block)
    (folder / INDEX).write_text(json.dumps({"lines": lines, "blocks": entries}))


@dataclass(frozen=True)
class Lines:
    """An indexed folder as a sequence that can be sliced, forwards or backwards, and cut to its first few."""

    folder: AnyPath
    blocks: list[tuple[int, str, int, int]]
    total: int
    backwards: bool = False
    most: int | None = None

    @classmethod
    def of(cls, folder: AnyPath, *, backwards: bool = False, most: int | None = None) -> "Lines":
        index = json.loads((folder / INDEX).read_bytes())
        return cls(folder, index["blocks"], index["lines"], backwards, most)

    def __len__(self) -> int:
        return min(self.total, self.most or self.total)

    def __getitem__(self, rows: slice) -> list[bytes]:
        start, stop, _ = rows.indices(len(self))
        return self._read(self.total - stop, self.total - start)[::-1] if self.backwards else self._read(start, stop)

    def _read(self, start: int, stop: int) -> list[bytes]:
        found: list[bytes] = []
        number = bisect.bisect(self.blocks, start, key=lambda block: block[0]) - 1
        while start + len(found) < stop:
            first, part, offset, size = self.blocks[number]
            with (self.folder / part).open("rb") as file:
                file.seek(offset)
                # Only a block's last line can be long, and no more of that is read than is shown.
                lines = file.read(min(size, STEP_BYTES + SHOWN_BYTES)).removesuffix(b"\n").split(b"\n")
            found += (line[:SHOWN_BYTES] for line in lines[start + len(found) - first : stop - first])
            number += 1
        return found
