"""The gallery of worked examples."""

from django.http import HttpResponse
from django.shortcuts import render

from webmapreduce.gallery.catalogue import entries
from webmapreduce.web.pages import Request


def gallery(request: Request) -> HttpResponse:
    return render(request, "jobs/gallery.html", {"entries": entries()})
