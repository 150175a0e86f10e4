"""A job's output: paged, searched, sorted, charted and downloaded."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render

from webmapreduce.engines.local.arrange import Arrangement
from webmapreduce.model.errors import WmrError
from webmapreduce.storage.locations import AnyPath
from webmapreduce.storage.paging import Lines
from webmapreduce.web.datasets.download import output_response
from webmapreduce.web.jobs import actions, charts
from webmapreduce.web.jobs.arranged import arranged
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.pages import Request, cleaned, page_of

ROWS = 50
ORDERS = [
    ("", "As emitted"),
    ("key", "Key, lowest first"),
    ("-key", "Key, highest first"),
    ("value", "Value, lowest first"),
    ("-value", "Value, highest first"),
]
SHOWS = [("", "Table"), ("chart", "Chart (a line if keys are numbers)"), ("bars", "Bars")]


class ViewForm(forms.Form):
    search = forms.CharField(label="Search", max_length=200, required=False, strip=False, widget=forms.SearchInput)
    order = forms.ChoiceField(label="Sort by", choices=ORDERS, required=False)
    top = forms.IntegerField(label="Top N", min_value=1, required=False)
    show = forms.ChoiceField(label="Show as", choices=SHOWS, required=False)


def output_context(request: Request, job: Job) -> dict[str, Any]:
    if not job.output:
        return {}
    form = ViewForm(request.GET)
    try:
        view = cleaned(form)
        folder = arranged(job.output, Arrangement(view["search"], view["order"].removeprefix("-")))
        return {"view_form": form} | (_shown(request, folder, view) if folder else {"arranging": True})
    except WmrError as error:
        return {"view_form": form, "view_problem": str(error)}


def _shown(request: Request, folder: AnyPath, view: dict[str, Any]) -> dict[str, Any]:
    lines = Lines.of(folder, backwards=view["order"].startswith("-"), most=view["top"])
    if view["show"]:
        chart = charts.chart_of(lines[: charts.MOST_POINTS], view["show"])
        return {"chart": chart, "chart_of": len(lines)}
    page = page_of(request, lines, ROWS)
    rows = [(number, *line.partition(b"\t")[::2]) for number, line in enumerate(page, page.start_index())]
    return {"page": page, "rows": rows}


def output(request: Request, job_id: int) -> HttpResponse:
    job = actions.job_for(request.user, job_id)
    return render(request, "jobs/output_rows.html", {"job": job} | output_context(request, job))


def download(request: Request, job_id: int, csv: bool) -> HttpResponseBase:
    job = actions.job_for(request.user, job_id)
    if not job.output:
        raise Http404
    return output_response(job.output, csv=csv)
