"""Make a site from its archive: all of it, or nothing."""

import contextlib
import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from webmapreduce.model.errors import InputError
from webmapreduce.settings import SETTINGS_FILE, Settings, load_settings
from webmapreduce.web import site
from webmapreduce.web.backup import rows
from webmapreduce.web.backup.layout import FILES, ROWS, is_dispensable
from webmapreduce.web.backup.unpack import UNREADABLE, damaged, unpack
from webmapreduce.web.checks import check_settings
from webmapreduce.web.database.config import SQLITE_FILE
from webmapreduce.web.database.schema import Migration, plain_errors, refuse_newer

SETTINGS_ASIDE = f"{SETTINGS_FILE}.restored"


def load(source: Path) -> list[str]:
    """Returns what to tell the administrator."""
    settings = load_settings()
    check_settings(settings)
    with _staging(settings) as staging, plain_errors():
        _refuse_files(settings)
        site.start_django()
        if not settings.database:
            connection.settings_dict["NAME"] = staging / FILES / SQLITE_FILE  # it moves into place with the rest
        elif connection.introspection.table_names():
            raise InputError("The database has tables already, and a restore never overwrites data. Make a new one.")
        migrations = unpack(source, staging, settings)
        refuse_newer(MigrationExecutor(None), migrations, str(source))
        notes = _set_settings_aside(staging / FILES, settings)
        # PostgreSQL can take back even the making of tables.
        with contextlib.ExitStack() as undo:
            with transaction.atomic() if settings.database else contextlib.nullcontext():
                _load_rows(source, staging, migrations)
                _move_in(staging / FILES, settings.data, undo)
            undo.pop_all()
        (settings.data / site.UNFINISHED).unlink()
    kind = "PostgreSQL" if settings.database else "SQLite"
    return [f"Restored the site into {settings.data}, with its database in {kind}.", *notes]


@contextlib.contextmanager
def _staging(settings: Settings) -> Iterator[Path]:
    """A folder on the data folder's disk. No site can start meanwhile, and a failure leaves no trace."""
    scratch, locks = settings.data / "scratch", settings.data / "locks"
    made = [folder for folder in (scratch, locks, settings.data) if not folder.exists()]
    try:
        with site.start_lock(settings.data):
            scratch.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(prefix="restore-", dir=scratch) as folder:
                yield Path(folder)
    except BaseException:
        if locks in made:
            shutil.rmtree(locks, ignore_errors=True)
        for each in made:
            with contextlib.suppress(OSError):
                each.rmdir()
        raise


def _refuse_files(settings: Settings) -> None:
    held = [
        path.name
        for path in sorted(settings.data.iterdir())
        if path.name != SETTINGS_FILE and not is_dispensable(path, settings)
        if not path.is_dir() or any(path.iterdir())
    ]
    if held:
        raise InputError(
            f"{settings.data} holds {', '.join(held[:5])}, and a restore never overwrites data. "
            "Set WMR_DATA to a new folder, or move this one away."
        )


def _set_settings_aside(files: Path, settings: Settings) -> list[str]:
    """The old settings must neither replace new ones, nor lead the restored site to the old one's database."""
    saved = files / SETTINGS_FILE
    if not saved.exists():
        return []
    if os.path.lexists(settings.data / SETTINGS_FILE):
        why = "this folder has its own"
    elif _names_a_database(saved):
        why = "they name the old site's database"
    else:
        return []
    saved.replace(files / SETTINGS_ASIDE)
    return [f"The saved settings are not in use, because {why}. Copy what you need from {SETTINGS_ASIDE}."]


def _names_a_database(file: Path) -> bool:
    with contextlib.suppress(ValueError):  # a file that cannot be read stops the site, which then says why
        return bool(tomllib.loads(file.read_text(encoding="utf-8-sig")).get("database"))
    return False


def _load_rows(source: Path, staging: Path, migrations: list[Migration]) -> None:
    try:
        with (staging / ROWS).open() as lines:
            rows.load(lines, migrations)
    except DataError as error:
        raise InputError(f"This database cannot hold a value in {source}: {str(error).splitlines()[0]}.") from error
    except (*UNREADABLE, OverflowError, ValidationError, IntegrityError) as error:
        raise damaged(source) from error
    finally:
        if connection.vendor == "sqlite":
            connection.close()  # which folds its log into its file


def _move_in(files: Path, data: Path, undo: contextlib.ExitStack) -> None:
    os.sync()
    (data / site.UNFINISHED).touch()  # in case the machine stops between two of these steps
    undo.callback((data / site.UNFINISHED).unlink)
    for path in list(files.iterdir()):
        undo.callback(path.rename(data / path.name).rename, path)
