"""Job History, and what takes up a user's storage."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webmapreduce.model.units import plural
from webmapreduce.web import quota
from webmapreduce.web.jobs import actions
from webmapreduce.web.pages import Request, page_of

LARGEST_LISTED = 25


@require_POST
def delete_tests(request: Request) -> HttpResponse:
    count = actions.delete_all(request.user.jobs.filter(test=True, is_step=False))
    messages.success(request, f"Deleted {plural(count, 'test job')}.")
    return redirect("storage")


def history(request: Request) -> HttpResponse:
    jobs = actions.history_of(request.user)
    if search := request.GET.get("search", "").replace("\0", "").strip():
        jobs = jobs.filter(Q(name__icontains=search) | Q(state=search.lower()))
    if (kind := request.GET.get("kind")) in ("test", "standard"):
        jobs = jobs.filter(test=kind == "test")
    return render(
        request, "jobs/history.html", {"jobs": page_of(request, jobs), "storage": quota.storage_of(request.user)}
    )


def storage(request: Request) -> HttpResponse:
    context = {"storage": quota.storage_of(request.user), "largest": quota.largest(request.user, LARGEST_LISTED)}
    return render(request, "jobs/storage.html", context)
