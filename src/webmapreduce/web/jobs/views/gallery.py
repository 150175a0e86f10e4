"""The gallery of worked examples."""

from django.http import HttpResponse
from django.shortcuts import render

from webmapreduce.gallery.catalogue import entries
from webmapreduce.web.assignments.access import withheld_examples
from webmapreduce.web.courses.access import Needs, courses_of
from webmapreduce.web.pages import Request


def gallery(request: Request) -> HttpResponse:
    context = {
        "entries": entries(),
        "withheld": withheld_examples(request.user),
        "taught": courses_of(request.user, Needs.INSTRUCTOR),
    }
    return render(request, "jobs/gallery.html", context)
