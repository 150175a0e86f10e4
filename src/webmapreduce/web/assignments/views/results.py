"""The table of results, regrading, extensions and grades."""

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from webmapreduce.model.errors import InputError
from webmapreduce.web.assignments import grades, grading
from webmapreduce.web.assignments.access import assignment_for, work_for
from webmapreduce.web.assignments.forms import ExtensionForm
from webmapreduce.web.assignments.standing import standings
from webmapreduce.web.courses.access import Needs, member_for
from webmapreduce.web.datasets.download import attachment
from webmapreduce.web.pages import Request, cleaned

CSV = "text/csv; charset=utf-8"


def results(request: Request, assignment_id: int) -> HttpResponse:
    me, assignment = assignment_for(request.user, assignment_id, Needs.STAFF)
    rows = standings(assignment, list(me.course.students()))
    lasts = [row.last for row in rows if row.last]
    context = {
        "me": me,
        "course": me.course,
        "assignment": assignment,
        "rows": rows,
        "handed_in": len(lasts),
        "late": sum(last.late for last in lasts),
        "waiting": sum(not last.whole.known for last in lasts),
        "form": ExtensionForm(me.course),
    }
    return render(request, f"assignments/{'result_table' if request.htmx else 'results'}.html", context)


@require_POST
def regrade(request: Request, assignment_id: int) -> HttpResponse:
    grading.regrade(assignment_for(request.user, assignment_id, Needs.STAFF)[1])
    messages.success(request, "Each student's last hand-in will be run again.")
    return redirect("results", assignment_id)


@require_POST
def regrade_one(request: Request, work_id: int) -> HttpResponse:
    _, work = work_for(request.user, work_id, Needs.STAFF)
    if not work.handed_in:
        raise Http404
    grading.regrade_one(work)
    return redirect("work", work_id)


@require_POST
def extend(request: Request, assignment_id: int) -> HttpResponse:
    me, assignment = assignment_for(request.user, assignment_id, Needs.INSTRUCTOR)
    with timezone.override(me.course.zone):
        given = cleaned(ExtensionForm(me.course, request.POST))
    if not given["due"]:
        assignment.extensions.filter(student_id=given["student"]).delete()
    elif given["due"] <= assignment.due:
        raise InputError("An extension must be later than the assignment's own due date.")
    else:
        assignment.extensions.update_or_create(student_id=given["student"], defaults={"due": given["due"]})
    messages.success(request, "The extension has been saved." if given["due"] else "The extension has been taken back.")
    return redirect("results", assignment_id)


def assignment_grades(request: Request, assignment_id: int) -> HttpResponseBase:
    me, assignment = assignment_for(request.user, assignment_id, Needs.STAFF)
    return attachment(grades.assignment_csv(assignment), f"{me.course.slug}-{slugify(assignment.title)[:60]}.csv", CSV)


def course_grades(request: Request, course_id: int) -> HttpResponseBase:
    course = member_for(request.user, course_id, Needs.STAFF).course
    return attachment(grades.course_csv(course), f"{course.slug}-grades.csv", CSV)
