"""The list of one's courses, and a course's front page and settings."""

import copy

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from webmapreduce.web.assignments.standing import overview
from webmapreduce.web.courses import enrolment, sharing
from webmapreduce.web.courses.access import Needs, may_create_courses, member_for
from webmapreduce.web.courses.forms import CourseForm, JoinForm
from webmapreduce.web.datasets import tree
from webmapreduce.web.jobs.models import Configuration
from webmapreduce.web.pages import Request, cleaned, page_of


class ShareForm(forms.Form):
    configuration = forms.IntegerField(label="Configuration", min_value=1, max_value=2**62)


def courses(request: Request) -> HttpResponse:
    form = JoinForm(request.POST or None, initial={"code": request.GET.get("code")})
    if form.is_valid():
        if course := enrolment.course_of_code(form.cleaned_data["code"]):
            enrolment.join(course, request.user, form.cleaned_data["name"])
            messages.success(request, f"You are in {course}.")
            return redirect("course", course.id)
        form.add_error("code", "That code is wrong, or its course has closed it.")
    places = request.user.memberships.select_related("course").order_by("-course_id")
    context = {
        "form": form,
        "places": places.filter(accepted=True),
        "invitations": [
            (each, each.course.memberships.filter(role=each.Role.INSTRUCTOR, accepted=True))
            for each in places.filter(accepted=False)
        ],
        "may_create": may_create_courses(request.user),
    }
    return render(request, "courses/courses.html", context)


def new_course(request: Request) -> HttpResponse:
    if not may_create_courses(request.user):
        raise PermissionDenied("Only an instructor can create a course. An administrator can make you one.")
    form = CourseForm(request.POST or None)
    if form.is_valid():
        enrolment.found(form.instance, request.user)
        return redirect("course", form.instance.id)
    return render(request, "courses/new.html", {"form": form})


@require_POST
def answer(request: Request, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(request.user.memberships, id=invitation_id, accepted=False)
    if "accept" in request.POST:
        enrolment.accept(invitation)
        return redirect("course", invitation.course_id)
    invitation.delete()
    messages.success(request, "You have declined the invitation.")
    return redirect("courses")


def home(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id)
    context = {
        "me": me,
        "course": me.course,
        "assignments": overview(me),
        "datasets": page_of(request, tree.readable(request.user).filter(course=me.course).order_by("path")),
        "shared": me.course.configurations.defer(*Configuration.CODE).order_by("name"),
        "own": request.user.configurations.filter(current=True).order_by("-id").values("id", "name"),
    }
    return render(request, "courses/home.html", context)


def settings(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.INSTRUCTOR)
    # A form changes its instance as it checks, and the page's heading should show what is stored.
    form = CourseForm(request.POST or None, instance=copy.copy(me.course))
    if form.is_valid():
        form.instance.save(update_fields=["name", "time_zone", "languages"])
        messages.success(request, "The settings have been saved.")
        return redirect("course", course_id)
    return render(request, "courses/settings.html", {"me": me, "course": me.course, "form": form})


@require_POST
def share(request: Request, course_id: int) -> HttpResponse:
    course = member_for(request.user, course_id, Needs.INSTRUCTOR).course
    chosen = get_object_or_404(request.user.configurations, id=cleaned(ShareForm(request.POST))["configuration"])
    sharing.share(chosen, course)
    messages.success(request, f"The class has a copy of “{chosen.name}”.")
    return redirect("course", course_id)


@require_POST
def unshare(request: Request, course_id: int, shared_id: int) -> HttpResponse:
    course = member_for(request.user, course_id, Needs.INSTRUCTOR).course
    get_object_or_404(course.configurations, id=shared_id).delete()
    messages.success(request, "It is no longer shared.")
    return redirect("course", course_id)
