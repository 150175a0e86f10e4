from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from webmapreduce.model.errors import WmrError
from webmapreduce.web import quota
from webmapreduce.web.courses.access import Needs, course_named
from webmapreduce.web.datasets import store, tree
from webmapreduce.web.datasets.download import dataset_response
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.datasets.preview import SEPARATORS, preview_of
from webmapreduce.web.datasets.uploads import uploads_in
from webmapreduce.web.errors import back
from webmapreduce.web.pages import Request, page_of


def datasets(request: Request) -> HttpResponse:
    context = {
        "own": page_of(request, request.user.datasets.filter(kind=Dataset.Kind.STORED, course=None).order_by("-id")),
        "of_courses": page_of(request, tree.published(request.user).exclude(course=None), parameter="courses"),
        "typed": page_of(
            request, request.user.datasets.filter(kind=Dataset.Kind.TYPED).order_by("-id"), parameter="typed"
        ),
        "public": page_of(request, Dataset.objects.filter(owner=None).order_by("path"), parameter="public"),
        "storage": quota.storage_of(request.user),
    }
    return render(request, "datasets/list.html", context)


def add_uploads(request: Request) -> tuple[Dataset, bool]:
    """For the page and the API alike."""
    public = request.POST.get("public", "").lower() in ("true", "on", "1")
    if public and not request.user.is_admin:
        raise PermissionDenied
    encoding, name = request.POST.get("encoding") or "utf-8", request.POST.get("name", "")
    course = None if public else course_named(request.user, request.POST.get("course", ""), Needs.INSTRUCTOR)
    return store.add(None if public else request.user, uploads_in(request), encoding, name, course=course)


@require_POST
def upload(request: Request) -> JsonResponse:
    dataset, new = add_uploads(request)
    address = reverse("dataset", args=[dataset.id]) + ("" if new else "?again=1")
    return JsonResponse({"path": dataset.path, "redirect": address})


def complete_path(request: Request) -> JsonResponse:
    return JsonResponse({"paths": tree.completions(request.user, request.GET.get("path", ""))})


def dataset(request: Request, dataset_id: int) -> HttpResponse:
    shown = get_object_or_404(tree.readable(request.user), id=dataset_id)
    context = {
        "dataset": shown,
        "separators": SEPARATORS,
        "may_change": tree.changeable(request.user).filter(case=None).contains(shown),
    }
    try:
        files = tree.files_at(request.user, shown.path)
        context["files"] = page_of(request, files)
        if file := next((each for each in files if each.name == request.GET.get("file")), next(iter(files), None)):
            context |= {"file": file, "preview": preview_of(file, request.GET.get("split"))}
    except WmrError as error:  # a mounted folder has changed
        context["problem"] = str(error)
    return render(request, "datasets/dataset.html", context)


def download(request: Request, dataset_id: int) -> HttpResponseBase:
    return dataset_response(request.user, get_object_or_404(tree.readable(request.user), id=dataset_id))


@require_POST
def rename(request: Request, dataset_id: int) -> HttpResponse:
    store.rename(get_object_or_404(tree.changeable(request.user), id=dataset_id), request.POST.get("name", ""))
    messages.success(request, "Renamed. Jobs and saved configurations now use the new path.")
    return redirect("dataset", dataset_id)


@require_POST
def delete(request: Request, dataset_id: int) -> HttpResponse:
    doomed = get_object_or_404(tree.changeable(request.user), id=dataset_id)
    store.remove(doomed)
    messages.success(request, f"Deleted {doomed.path}.")
    return back(request, gone=reverse("dataset", args=[dataset_id]), otherwise=reverse("datasets"))
