"""Doing an assignment: its brief, its workbench, Check and Hand In."""

import time
from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_POST

from webmapreduce.web.assignments import grading
from webmapreduce.web.assignments.access import assignment_for, work_for
from webmapreduce.web.assignments.display import code_of
from webmapreduce.web.assignments.models import Assignment, Work
from webmapreduce.web.assignments.paths import inputs_of, runnable
from webmapreduce.web.assignments.standing import marked, standings
from webmapreduce.web.courses.models import Membership
from webmapreduce.web.jobs.steps import StepSettings
from webmapreduce.web.jobs.tester import POLL_SECONDS
from webmapreduce.web.jobs.views import opening
from webmapreduce.web.jobs.views.workbench import TEST_WAIT_SECONDS, draft_in, workbench_context
from webmapreduce.web.pages import Request, id_in

HAND_INS_LISTED = 50


def _hand_ins(assignment: Assignment, owner_id: int) -> dict[str, Any]:
    works = assignment.works.filter(owner_id=owner_id, handed_in=True).defer("steps").order_by("-id")
    return {"hand_ins": marked(assignment, list(works[:HAND_INS_LISTED]))}


def _about(me: Membership, assignment: Assignment) -> dict[str, Any]:
    return {"me": me, "course": me.course, "assignment": assignment, "standing": standings(assignment, [me])[0]}


def assignment_page(request: Request, assignment_id: int) -> HttpResponse:
    me, assignment = assignment_for(request.user, assignment_id)
    context = {
        "visible": assignment.cases.filter(hidden=False),
        "has_hidden": assignment.cases.filter(hidden=True).exists(),
    }
    context |= _about(me, assignment) | _hand_ins(assignment, request.user.id)
    return render(request, "assignments/assignment.html", context)


def workbench(request: Request, assignment_id: int) -> HttpResponse:
    """It opens on the work that the address names, or else the browser's draft, the latest work, or the starter."""
    me, assignment = assignment_for(request.user, assignment_id)
    user = request.user

    def state(steps: Sequence[StepSettings]) -> opening.State:
        return opening.state_of(user, assignment.title, "", runnable(assignment, steps))

    afresh = (
        state(assignment.starter) if assignment.starter else opening.word_count(user, inputs_of(assignment), me.course)
    )
    afresh["name"] = assignment.title
    own = assignment.works.filter(owner=user)
    if asked := "work" in request.GET:
        work: Work | None = get_object_or_404(assignment.works if me.is_staff else own, id=id_in(request, "work"))
    else:
        work = own.order_by("id").last()
    opened = opening.Opened(state(work.steps) if work else afresh, asked)
    context = workbench_context(request, opened, me.course)
    context["setup"] |= {"wordCount": afresh, "user": f"{user}/assignment-{assignment.id}"}
    return render(request, "assignments/workbench.html", context | _about(me, assignment))


@require_POST
def send(request: Request, assignment_id: int) -> JsonResponse:
    arrived = timezone.now()
    me, assignment = assignment_for(request.user, assignment_id)
    hand_in = request.POST.get("action") == "hand-in"
    work = grading.take(assignment, request.user, draft_in(request).steps, arrived, hand_in=hand_in)
    deadline = time.monotonic() + TEST_WAIT_SECONDS
    while work.runs.filter(case__hidden=False, passed=None).exists() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return JsonResponse({"html": render_to_string("assignments/result.html", _result(me, work), request)})


def _result(me: Membership, work: Work) -> dict[str, Any]:
    """The one place that chooses which runs a page may show."""
    (shown,) = marked(work.assignment, [work])
    results = shown.results(with_hidden=me.is_staff)
    waiting = any(run and run.passed is None for _, run in results)
    return {"me": me, "course": me.course, "marked": shown, "results": results, "waiting": waiting}


def result(request: Request, work_id: int) -> HttpResponse:
    """Polled while a run is waiting."""
    return render(request, "assignments/result.html", _result(*work_for(request.user, work_id)))


def work_page(request: Request, work_id: int) -> HttpResponse:
    me, work = work_for(request.user, work_id)
    context = _result(me, work) | _hand_ins(work.assignment, work.owner_id)
    context |= {
        "assignment": work.assignment,
        "author": me.course.memberships.filter(user=work.owner, accepted=True).first() or work.owner,
        "code": code_of(work.assignment, work.steps),
        "failure": next((run.failure for _, run in context["results"] if run and run.passed is False), None),
    }
    return render(request, "assignments/work.html", context)
