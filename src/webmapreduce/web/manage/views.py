import functools
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.units import plural
from webmapreduce.web import quota, site
from webmapreduce.web.accounts import credentials
from webmapreduce.web.accounts.models import RegistrationKey, User
from webmapreduce.web.courses import removal
from webmapreduce.web.courses.archive import archive_of
from webmapreduce.web.courses.models import Course, Membership
from webmapreduce.web.datasets import store
from webmapreduce.web.datasets.download import attachment
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.jobs.worker import worker_problem
from webmapreduce.web.manage import forms
from webmapreduce.web.pages import Request, absolute, page_of

View = Callable[..., HttpResponseBase]


def for_administrators(view: View) -> View:
    @functools.wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_admin:
            raise PermissionDenied
        return view(request, **arguments)

    return guarded


def jobs(request: Request) -> HttpResponse:
    active = Job.objects.filter(state__in=Job.ACTIVE).select_related("owner").defer(*Job.CODE)
    context = {
        "jobs": page_of(request, active.order_by("-state", "id")),
        "worker_problem": worker_problem(),
        "owner_mode": site.owner_mode(),
    }
    return render(request, "manage/jobs.html", context)


def users(request: Request) -> HttpResponse:
    form = forms.AddUsersForm(request.POST or None)
    if form.is_valid():
        try:
            given = form.cleaned_data
            added = credentials.add_users(given["names"], given["role"], from_ldap=form.from_directory)
            if not form.from_directory:
                return _links(request, added)
            messages.success(request, f"Added {plural(len(added), 'user')}, who can log in now.")
            return redirect("manage:users")
        except WmrError as error:
            form.add_error("names", str(error))
    search = request.GET.get("search", "").replace("\0", "").strip().lower()
    page = page_of(request, User.objects.filter(username__contains=search).order_by("username"))
    rows = [(each, quota.storage_of(each)) for each in page]
    return render(request, "manage/users.html", {"form": form, "page": page, "rows": rows})


def user(request: Request, user_id: int) -> HttpResponse:
    shown = get_object_or_404(User, id=user_id)
    storage, role_before = quota.storage_of(shown), shown.role
    form = forms.UserForm(request.POST or None, instance=shown)
    for name in ("role", "is_active"):  # so that a site always has an administrator
        form.fields[name].disabled = shown == request.user
    if form.is_valid():
        ranks, needs_link = User.Role.values, False
        with transaction.atomic():
            form.save()
            if ranks.index(shown.role) > ranks.index(role_before):
                # A course's instructors had links to the student accounts that it made, so may know the password.
                exposed = role_before == User.Role.STUDENT and hasattr(shown, "origin")
                needs_link = credentials.secure_promotion(shown, forget_password=exposed)
        messages.success(request, f"Saved the changes to {shown}." + " They need this new link." * needs_link)
        return _links(request, [shown]) if needs_link else redirect("manage:users")
    return render(request, "manage/user.html", {"form": form, "shown": shown, "storage": storage})


@require_POST
def reset(request: Request, user_id: int) -> HttpResponse:
    return _links(request, [get_object_or_404(User, id=user_id)])


def _links(request: Request, people: list[User]) -> HttpResponse:
    links = [(each, absolute(request, credentials.new_link(each))) for each in people]
    return render(request, "manage/links.html", {"links": links, "days": credentials.LINK_LIFE.days})


def keys(request: Request) -> HttpResponse:
    form = forms.KeyForm(request.POST or None)
    if form.is_valid():
        credentials.new_key(**form.cleaned_data)
        return redirect("manage:keys")
    context = {
        "form": form,
        "keys": page_of(request, RegistrationKey.objects.order_by("-id")),
        "now": timezone.now(),
        "sign_up": absolute(request, reverse("sign_up")),
        "has_directory": bool(site.settings().ldap_url),
        "owner_mode": site.owner_mode(),
    }
    return render(request, "manage/keys.html", context)


@require_POST
def delete_key(request: Request, key_id: int) -> HttpResponse:
    get_object_or_404(RegistrationKey, id=key_id).delete()
    messages.success(request, "The key has been deleted.")
    return redirect("manage:keys")


def datasets(request: Request) -> HttpResponse:
    form = forms.MountForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        try:
            return redirect("dataset", store.mount(given["source"], given["encoding"], given["name"]).id)
        except WmrError as error:
            form.add_error(None, str(error))
    public = page_of(request, Dataset.objects.filter(owner=None).order_by("path"))
    return render(request, "manage/datasets.html", {"form": form, "public": public})


def courses(request: Request) -> HttpResponse:
    students = Count("memberships", filter=Q(memberships__role=Membership.Role.STUDENT, memberships__accepted=True))
    page = page_of(request, Course.objects.annotate(student_count=students).order_by("-id"))
    return render(request, "manage/courses.html", {"page": page})


def export_course(request: Request, course_id: int) -> HttpResponseBase:
    course = get_object_or_404(Course, id=course_id)
    return attachment(archive_of(course), f"{course.slug}.zip", "application/zip")


def remove_course(request: Request, course_id: int) -> HttpResponse:
    course = get_object_or_404(Course, id=course_id)
    if request.method != "POST":
        leaving = removal.accounts_to_remove(course).order_by("username")
        staying = course.memberships.filter(accepted=True).exclude(user__in=leaving).count()
        return render(request, "manage/remove_course.html", {"shown": course, "leaving": leaving, "staying": staying})
    if request.POST.get("slug", "").strip().lower() != course.slug:
        raise InputError(f"Nothing was removed. Type {course.slug} to confirm.")
    messages.success(request, f"Removed {course} and {plural(removal.remove(course), 'account')}.")
    return redirect("manage:courses")
