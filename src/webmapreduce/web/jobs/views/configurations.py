"""Saved Configurations."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from webmapreduce.web.jobs import actions
from webmapreduce.web.jobs.export import pipeline_response
from webmapreduce.web.jobs.models import Configuration
from webmapreduce.web.pages import Request, page_of


def configurations(request: Request) -> HttpResponse:
    current = request.user.configurations.filter(current=True).defer(*Configuration.CODE).order_by("-id")
    return render(request, "jobs/configurations.html", {"configurations": page_of(request, current)})


def versions(request: Request, configuration_id: int) -> HttpResponse:
    configuration = get_object_or_404(request.user.configurations, id=configuration_id)
    context = {"configuration": configuration, "versions": page_of(request, configuration.versions(), 10)}
    return render(request, "jobs/versions.html", context)


def export(request: Request, configuration_id: int) -> HttpResponseBase:
    return pipeline_response(get_object_or_404(request.user.configurations, id=configuration_id))


@require_POST
def restore(request: Request, configuration_id: int) -> HttpResponse:
    restored = actions.restore(get_object_or_404(request.user.configurations, id=configuration_id))
    messages.success(request, "That version is now the current one.")
    return redirect("versions", restored.id)


@require_POST
def delete(request: Request, configuration_id: int) -> HttpResponse:
    configuration = get_object_or_404(request.user.configurations, id=configuration_id)
    configuration.versions().delete()
    messages.success(request, f"Deleted “{configuration.name}” and its earlier versions.")
    return redirect("configurations")
