"""The New Job page, and its Test, Submit and Save buttons."""

import functools
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST
from markdown_it import MarkdownIt

from webmapreduce.languages.language import Language
from webmapreduce.model.errors import InputError
from webmapreduce.model.job import Role, SortOrder
from webmapreduce.model.units import KIB
from webmapreduce.storage.source import read_source
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.datasets.uploads import uploads_in
from webmapreduce.web.jobs import actions, languages, tester
from webmapreduce.web.jobs.forms import SettingsForm
from webmapreduce.web.jobs.models import Job, JobSettings
from webmapreduce.web.jobs.views.job import result_context
from webmapreduce.web.pages import Request, cleaned

FIRST_INPUT = "the cat sat on the mat\nthe dog sat\n"
EDITABLE_BYTES = 256 * KIB
# A test that takes longer than this shows its progress, and a Kill Job button.
TEST_WAIT_SECONDS = 1


def workbench(request: Request) -> HttpResponse:
    origin = _origin(request)
    word_count = _word_count()
    settings = origin.settings() if origin else word_count
    paths = request.GET.getlist("input") or settings.get("input_paths", [])
    word_count_inputs = [{"kind": "text", "text": FIRST_INPUT}]
    offered = languages.offered()
    form = SettingsForm(initial=settings)
    form.offer(offered)
    context = {
        "form": form,
        "references": {each.id: _rendered(each.reference()) for each in offered},
        "public": Dataset.objects.filter(owner=None).order_by("path").values("path", "size"),
        "failure": origin.failure if isinstance(origin, Job) else None,
        "setup": {
            "user": request.user.username,
            "inputs": _input_states(request.user, paths) or word_count_inputs,
            "wordCount": word_count | {"inputs": word_count_inputs},
            "languages": {each.id: {"mode": each.editor_mode} | _starters(each) for each in offered},
        },
    }
    return render(request, "jobs/workbench.html", context)


def _origin(request: Request) -> JobSettings | None:
    """The job or configuration that the form starts from."""
    for parameter, rows in (("job", actions.jobs_for(request.user)), ("configuration", request.user.configurations)):
        if number := request.GET.get(parameter):
            if not number.isdecimal() or len(number) > 18:
                raise Http404
            return get_object_or_404(rows, id=number)
    return None


def _input_states(user: User, paths: list[str]) -> list[dict[str, Any]]:
    """How the form shows each path. Typed input comes with its text, so that it can be edited again."""
    datasets = {each.path: each for each in tree.readable(user).filter(path__in=paths[: actions.MOST_INPUTS])}

    def state(path: str) -> dict[str, Any]:
        dataset = datasets.get(path)
        if dataset and not dataset.owner_id:
            return {"kind": "dataset", "dataset": path}
        if dataset and dataset.kind == Dataset.Kind.TYPED and dataset.size <= EDITABLE_BYTES:
            return {"kind": "path", "path": path, "text": dataset.root.read_text("utf-8"), "textStored": True}
        return {"kind": "path", "path": path}

    return list(map(state, paths))


def _word_count() -> dict[str, Any]:
    first = languages.catalogue().named(languages.FIRST_LANGUAGE)
    return {"name": "Word count", "language": first.id, "sort": SortOrder.ALPHABETIC, **_starters(first)}


def _starters(language: Language) -> dict[str, str]:
    return {role.value: language.starter(role) for role in (Role.MAPPER, Role.REDUCER)}


@functools.cache
def _rendered(markdown: str) -> SafeString:
    return SafeString(MarkdownIt("js-default").render(markdown))  # this preset has tables, and escapes HTML


@require_POST
def send(request: Request) -> JsonResponse:
    """Answers with `paths`, which is where the inputs are now, and with what the page should show."""
    settings, inputs, action = cleaned(SettingsForm(request.POST)), _inputs(request.POST), request.POST.get("action")
    if action == "save":
        saved = actions.save(request.user, settings, inputs)
        return JsonResponse({"paths": saved.input_paths, "message": f"Saved as “{saved.name}”."})
    job = actions.submit(request.user, settings, inputs, test=action != "submit")
    if not job.test:
        return JsonResponse({"paths": job.input_paths, "redirect": reverse("job", args=[job.id])})
    tester.wait(job, TEST_WAIT_SECONDS)
    html = render_to_string("jobs/result.html", result_context(request, job) | {"in_workbench": True}, request)
    return JsonResponse({"paths": job.input_paths, "html": html})


def _inputs(posted: QueryDict) -> list[actions.Input]:
    """Each input is a `kind` and a `content`: a path, or typed text. The page has sent any files ahead."""
    inputs: list[actions.Input] = []
    for kind, content in zip(posted.getlist("kind"), posted.getlist("content"), strict=False):
        if kind != "text" and not content.strip():
            missing = "choose a dataset" if kind == "dataset" else "type a path"
            raise InputError(f"Input {len(inputs) + 1} is empty: {missing}.")
        inputs.append(actions.Typed(content) if kind == "text" else content)
    return inputs


@require_POST
def decode_source(request: Request) -> JsonResponse:
    """An uploaded source file goes back to the editor, so that what is shown is what runs."""
    upload = uploads_in(request)[0]
    with upload.path.open("rb") as file:
        return JsonResponse({"text": read_source(file, upload.name, site.settings().limits) + "\n"})
