"""What an archive holds. It is a gzipped tar of a manifest, the database's rows, and the data folder's files."""

from pathlib import Path

from webmapreduce.settings import Settings
from webmapreduce.web.database.config import SQLITE_FILE

FORMAT = 1
MANIFEST, ROWS, FILES = "webmapreduce-backup.json", "rows.jsonl", "files"
DISPENSABLE = ("cache", "scratch", "locks", "views", "cluster", "address", "lost+found")


def is_dispensable(path: Path, settings: Settings) -> bool:
    """Whether this, of the data folder, can be made again."""
    if settings.cache and path == Path(settings.cache).resolve():
        return True
    return path.parent == settings.data and path.name in DISPENSABLE


def is_archived(path: Path, settings: Settings) -> bool:
    """All else is, so a new folder needs no mention here. The database goes as rows."""
    is_database = path.parent == settings.data and path.name.startswith(SQLITE_FILE)
    return not is_database and not is_dispensable(path, settings)
