"""The four columns of a test's result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import render

from webmapreduce.web.jobs import actions
from webmapreduce.web.jobs.flow import COLUMNS, GROUPS, PAIRS, RECORDS, RESULTS, Flow
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.pages import Request

ROWS = 20
TITLES = {RECORDS: "Input records", PAIRS: "Mapper output", GROUPS: "Shuffled groups", RESULTS: "Reducer output"}
PICK = re.compile(rf"({'|'.join(COLUMNS)})-([0-9]{{1,9}})")


@dataclass(frozen=True)
class Row:
    id: str
    key: bytes
    values: Sequence[bytes]
    count: int  # of values, shown or not
    picked: bool
    related: bool
    query: str  # picks it, or drops the pick


@dataclass(frozen=True)
class Column:
    name: str
    title: str
    total: int
    narrowed: bool  # it shows only the rows that are related to the pick
    page: "Page[Any]"
    rows: list[Row]
    previous: str
    next: str


def flow(request: Request, job_id: int) -> HttpResponse:
    job = actions.job_for(request.user, job_id)
    return render(request, "jobs/flow.html", {"job": job} | flow_context(request, job))


def flow_context(request: Request, job: Job) -> dict[str, Any]:
    if not Flow.exists(job.folder):
        return {}
    data = Flow(job.folder)
    wanted = request.GET.get("find")
    found = data.find_group(wanted.encode(errors="replace")) if wanted else None
    match = PICK.fullmatch(request.GET.get("pick", "") if found is None else f"{GROUPS}-{found}")
    pick = match if match and int(match[2]) < len(data.rows[match[1]]) else None
    related = data.related(pick[1], int(pick[2])) if pick else {}
    return {
        "columns": [
            _column(request, data, name, pick, related.get(name, ())) for name in COLUMNS[: 2 if job.map_only else None]
        ],
        "wanted": wanted,
        "picked": bool(pick),
        "flow_is_cut": data.cut,
    }


def _column(request: Request, data: Flow, name: str, pick: re.Match[str] | None, related: Sequence[int]) -> Column:
    """A column that fits on a page lights up the related rows. A longer one shows those alone."""
    lines = data.rows[name]
    narrowed = pick is not None and pick[1] != name and len(lines) > ROWS
    first_page = int(pick[2]) // ROWS + 1 if pick and pick[1] == name else 1
    page = Paginator(related if narrowed else range(len(lines)), ROWS).get_page(request.GET.get(name, first_page))
    lit = set(related)
    rows = []
    for number in page:
        key, values, count = _fields(name, lines[number])
        picked = pick is not None and pick[0] == f"{name}-{number}"
        query = f"{name}={number // ROWS + 1}" + ("" if picked else f"&pick={name}-{number}")
        rows.append(Row(f"{name}-{number}", key, values, count, picked, number in lit, query))

    def turned(by: int) -> str:
        query = request.GET.copy()
        query[name] = str(page.number + by)
        return query.urlencode()

    return Column(name, TITLES[name], len(lines), narrowed, page, rows, turned(-1), turned(1))


def _fields(column: str, line: bytes) -> tuple[bytes, Sequence[bytes], int]:
    if column == GROUPS:
        key, total, *values = line.split(b"\r")
        return key, values, int(total)
    key, _, value = line.partition(b"\t" if column == RECORDS else b"\r")
    return key, [value], 1
