"""What the staff see of a class's work: the live lab page, and all its jobs."""

from datetime import timedelta

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from webmapreduce.web.courses.access import Needs, member_for
from webmapreduce.web.courses.lab import lab_of
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.pages import Request, page_of

PERIODS = {"15 minutes": timedelta(minutes=15), "hour": timedelta(hours=1), "day": timedelta(days=1)}


def lab(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.STAFF)
    period = wanted if (wanted := request.GET.get("last", "")) in PERIODS else "hour"
    context = {"me": me, "course": me.course, "lab": lab_of(me.course, PERIODS[period]), "period": period}
    return render(request, f"courses/{'lab_now' if request.htmx else 'lab'}.html", context | {"periods": PERIODS})


def jobs(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.STAFF)
    found = me.course.jobs.filter(is_step=False).select_related("owner").defer(*Job.CODE).order_by("-id")
    if search := request.GET.get("search", "").replace("\0", "").strip():
        found = found.filter(Q(name__icontains=search) | Q(owner__username=search.lower()) | Q(state=search.lower()))
    return render(request, "courses/jobs.html", {"me": me, "course": me.course, "jobs": page_of(request, found)})
