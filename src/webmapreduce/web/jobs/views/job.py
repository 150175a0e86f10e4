"""A job's page."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh, retarget

from webmapreduce.model.report import WARNING, Measures, Phase
from webmapreduce.model.units import plural
from webmapreduce.web.errors import back, wants_json
from webmapreduce.web.jobs import actions, charts, queue, records
from webmapreduce.web.jobs.diagram import diagram_of
from webmapreduce.web.jobs.export import pipeline_response
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.jobs.standings import standings_of
from webmapreduce.web.jobs.views.flow import flow_context
from webmapreduce.web.jobs.views.output import output_context
from webmapreduce.web.pages import Request


def result_context(request: Request, whole: Job) -> dict[str, Any]:
    """What the workbench and the job's page both show. Of a pipeline, `job` is the step that is on view."""
    standings = standings_of(whole)
    context: dict[str, Any] = {"whole": whole, "diagram": diagram_of(whole.pipeline(), standings)}
    context["may_change"] = whole.owner_id == request.user.id or actions.jobs_for(
        request.user, to_change=True
    ).contains(whole)
    if whole.active:
        return context | {"job": whole, "place": queue.place_of(whole)}
    ended = {str(number): each.job for number, each in enumerate(standings) if each.job}
    lost = whole.failure and not any(each.failure for each in ended.values())  # before or between its steps
    wanted = request.GET.get("step", "" if lost else next(reversed(ended), ""))
    job = ended.get(wanted, whole)
    report = records.load(job.folder)
    logs = [task for task in report.tasks if task.log] if report else []
    context |= {"job": job, "step": wanted if wanted in ended else "", "report": report, "logs": logs}
    others = (each for each in ended.values() if each != job)
    context["warnings"] = [(each.step_name, note) for each in others for note in each.notes if note.startswith(WARNING)]
    return context | _measures(job, report) | flow_context(request, job)


def _measures(job: Job, report: records.Report | None) -> dict[str, Any]:
    combined = [(task.output.size, task.combined.size) for task in (report.tasks if report else ()) if task.combined]
    before, after = (sum(sizes[side] for sizes in combined) for side in (0, 1))
    return {
        "saving": 1 - after / before if before else 0,
        "counters": sorted(job.measures.get("counters", {}).items()),
        "timers": sorted(Measures.loaded(job.measures).timers.items()),
    }


def job_page(request: Request, job_id: int) -> HttpResponse:
    context = result_context(request, actions.job_for(request.user, job_id))
    context |= output_context(request, context["job"])
    if report := context.get("report"):
        context |= _statistics(report)
    return render(request, "jobs/job.html", context)


def _statistics(report: records.Report) -> dict[str, Any]:
    reduces = [task for task in report.tasks if task.phase is Phase.REDUCE]
    loads = [
        (x.name, x.input.records, f"{plural(x.calls, 'key')}, {plural(x.input.records, 'value')}") for x in reduces
    ]
    return {
        "timeline": charts.timeline(report.tasks, report.seconds),
        "loads": charts.bars(loads) if len(loads) > 1 else [],
        "heavy_keys": charts.bars([(key, share, f"{share:.0%}") for key, share in report.heavy_keys.items()], full=1),
    }


def result(request: Request, job_id: int) -> HttpResponse:
    """Polled while the job is active."""
    return _result(request, actions.job_for(request.user, job_id))


def _result(request: Request, job: Job) -> HttpResponse:
    if job.active:
        return render(request, "jobs/progress.html", result_context(request, job))
    if "workbench" not in request.GET:
        return HttpResponseClientRefresh()
    whole = render(request, "jobs/result.html", result_context(request, job) | {"in_workbench": True})
    return retarget(whole, "#result")


def export(request: Request, job_id: int) -> HttpResponseBase:
    return pipeline_response(actions.job_for(request.user, job_id))


@require_POST
def kill(request: Request, job_id: int) -> HttpResponse:
    job = actions.job_for(request.user, job_id, to_change=True)
    actions.kill(job)
    if wants_json(request):
        return JsonResponse({"state": job.state})
    return _result(request, job) if request.htmx else back(request, otherwise=reverse("job", args=[job.id]))


@require_POST
def delete(request: Request, job_id: int) -> HttpResponse:
    actions.delete(actions.job_for(request.user, job_id, to_change=True))
    messages.success(request, "The job and its output have been deleted.")
    return back(request, gone=reverse("job", args=[job_id]), otherwise=reverse("history"))
