"""Setting an assignment: its form, its inputs, and the gallery's button."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from webmapreduce.gallery.catalogue import entry_named
from webmapreduce.model.errors import WmrError
from webmapreduce.storage.archives import zipped
from webmapreduce.storage.listing import list_files
from webmapreduce.web.assignments import authoring, cases
from webmapreduce.web.assignments.access import assignment_for
from webmapreduce.web.assignments.display import code_of
from webmapreduce.web.assignments.forms import AssignmentForm, CaseForm
from webmapreduce.web.assignments.models import Assignment, Run
from webmapreduce.web.courses.access import Needs, course_named, member_for
from webmapreduce.web.courses.models import Membership
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.download import attachment
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.pages import Request

PATHS_OFFERED = 200
NEW_SOLUTION = "The new solution runs on the inputs below. If it needs other data, add that and remove these."


def new(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.INSTRUCTOR)
    return _form(request, me, Assignment(course=me.course, due=authoring.default_due(me.course)))


def edit(request: Request, assignment_id: int) -> HttpResponse:
    return _form(request, *assignment_for(request.user, assignment_id, Needs.INSTRUCTOR))


def _form(request: Request, me: Membership, assignment: Assignment) -> HttpResponse:
    stored = Assignment.objects.filter(id=assignment.id).first()  # the form changes its own as it checks
    with timezone.override(me.course.zone):
        form = AssignmentForm(request.user, request.POST or None, instance=assignment)
        if form.is_valid():
            try:
                form.store()
                messages.success(request, "The assignment has been saved.")
                new_solution = bool(form.cleaned_data["solution_from"])
                if stored and new_solution:
                    messages.success(request, NEW_SOLUTION)
                return redirect("inputs" if new_solution else "assignment", assignment.id)
            except WmrError as error:
                form.add_error(None, str(error))
        context = {"me": me, "course": me.course, "assignment": stored, "form": form}
        return render(request, f"assignments/{'edit' if stored else 'new'}.html", context)


@require_POST
def assign_example(request: Request) -> HttpResponse:
    if not (course := course_named(request.user, request.POST.get("course", ""), Needs.INSTRUCTOR)):
        raise Http404
    assignment = authoring.from_gallery(entry_named(request.POST.get("example", "")), course, request.user)
    messages.success(request, "It is set, and due in a week. Your students can no longer open it in the gallery.")
    return redirect("assignment", assignment.id)


@require_POST
def delete(request: Request, assignment_id: int) -> HttpResponse:
    _, assignment = assignment_for(request.user, assignment_id, Needs.INSTRUCTOR)
    with transaction.atomic():
        assignment.delete()
    messages.success(request, f"Deleted “{assignment}”, with all that was handed in.")
    return redirect("course", assignment.course_id)


def inputs(request: Request, assignment_id: int, form: CaseForm | None = None) -> HttpResponse:
    me, assignment = assignment_for(request.user, assignment_id, Needs.STAFF)
    runs = Run.objects.filter(case__assignment=assignment, work=None).order_by("case__hidden", "case__number")
    stored = tree.readable(request.user).exclude(kind=Dataset.Kind.OUTPUT).order_by("-id")
    context = {
        "me": me,
        "course": me.course,
        "assignment": assignment,
        "runs": runs.select_related("case"),
        "waiting": runs.filter(passed=None).exists(),
        "form": form or CaseForm(assignment),
        "paths": stored.values_list("path", flat=True)[:PATHS_OFFERED],
        "solution": code_of(assignment, assignment.solution),
    }
    return render(request, f"assignments/{'input_list' if request.htmx else 'inputs'}.html", context)


@require_POST
def add_input(request: Request, assignment_id: int) -> HttpResponse:
    _, assignment = assignment_for(request.user, assignment_id, Needs.INSTRUCTOR)
    form, hidden = CaseForm(assignment, request.POST), "hidden" in request.POST
    if form.is_valid():
        try:
            case = cases.add_given(assignment, request.user, form.given(), hidden=hidden)
            messages.success(request, f"Added {case.label.lower()}.")
            for warning in cases.warnings(case, [path for path, _ in form.given() if path]):
                messages.error(request, warning)
            return redirect("inputs", assignment_id)
        except WmrError as error:
            form.add_error(None, str(error))
    return inputs(request, assignment_id, form)


def download_input(request: Request, assignment_id: int, case_id: int) -> HttpResponseBase:
    case = get_object_or_404(assignment_for(request.user, assignment_id, Needs.STAFF)[1].cases, id=case_id)
    files = list_files(case.root, "input") + (list_files(case.expected_root, "expected") if case.expected else [])
    return attachment(zipped(files, ""), f"{slugify(case.label)}.zip", "application/zip")


@require_POST
def delete_input(request: Request, assignment_id: int, case_id: int) -> HttpResponse:
    _, assignment = assignment_for(request.user, assignment_id, Needs.INSTRUCTOR)
    cases.remove(get_object_or_404(assignment.cases, id=case_id))
    messages.success(request, "The input has been removed, and no longer counts in any score.")
    return redirect("inputs", assignment_id)
