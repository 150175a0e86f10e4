"""Every table as lines of JSON, which either kind of database can read.

An object starts a table, and each array after it is a row. The models are those that the applied migrations describe,
so the database may be older than the code.
"""

import base64
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState
from django.db.models import Model

from webmapreduce.web.database.schema import Migration, refuse_newer

BATCH = 100  # a job's row can hold several MiB of source


def dump(file: IO[str]) -> list[Migration]:
    """Returns the migrations that the rows conform to."""
    executor = MigrationExecutor(connection)
    applied = sorted(executor.recorder.applied_migrations())
    refuse_newer(executor, applied, "The database")
    for table, model in _tables(executor.loader.project_state(applied)).items():
        names = [field.attname for field in model._meta.local_concrete_fields]
        file.write(json.dumps({"table": table, "fields": names}) + "\n")
        for row in model._base_manager.order_by("pk").values_list(*names).iterator(BATCH):
            file.write(json.dumps(row, default=_as_text) + "\n")
    return applied


def load(file: IO[str], migrations: list[Migration]) -> None:
    """Into a database that has no tables."""
    executor = MigrationExecutor(connection)
    wanted = (step for migration in migrations for step in executor.loader.graph.forwards_plan(migration))
    plan = [(executor.loader.graph.nodes[step], False) for step in dict.fromkeys(wanted)]
    tables = _tables(executor.migrate(migrations, plan))
    with transaction.atomic(), connection.cursor() as cursor:  # references are checked at its end
        for table in tables:  # a migration may have made rows, which the archive holds too
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        for heading, batch in _batches(map(json.loads, file)):
            cursor.executemany(*_insertion(tables[heading["table"]], heading["fields"], batch))
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
        connection.check_constraints()


def _tables(state: ProjectState) -> dict[str, type[Model]]:
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def _as_text(value: object) -> str:
    """In the form that a field's `to_python` reads. Django's own encoder would round times."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _batches(lines: Iterable[Any]) -> Iterator[tuple[Any, list[Any]]]:
    heading = None
    for is_heading, group in itertools.groupby(lines, lambda line: isinstance(line, dict)):
        if is_heading:
            *_, heading = group
        while batch := list(itertools.islice(group, BATCH)):
            yield heading, batch


def _insertion(model: type[Model], names: Sequence[str], rows: list[Any]) -> tuple[str, list[list[Any]]]:
    """Plain SQL, because saving a model would stamp it with the present time."""
    known = {field.attname: field for field in model._meta.local_concrete_fields}
    fields, quote = [known[name] for name in names], connection.ops.quote_name
    columns, marks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    values = [
        [field.get_db_prep_save(field.to_python(value), connection) for field, value in zip(fields, row, strict=True)]
        for row in rows
    ]
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})", values
