"""The New Job page, and its Test, Submit and Save buttons."""

import json
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from webmapreduce.model.errors import InputError
from webmapreduce.model.pipeline import STEP
from webmapreduce.model.units import printable
from webmapreduce.pipelines import files
from webmapreduce.pipelines.loading import with_paths
from webmapreduce.storage.importing import Upload
from webmapreduce.storage.source import read_source
from webmapreduce.web import site
from webmapreduce.web.courses.access import courses_of
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.uploads import uploads_in
from webmapreduce.web.jobs import actions, languages, tester
from webmapreduce.web.jobs.forms import Draft, Input, JobForm, StepForm, Typed, draft_of
from webmapreduce.web.jobs.steps import settings_of
from webmapreduce.web.jobs.views import opening
from webmapreduce.web.jobs.views.job import result_context
from webmapreduce.web.pages import Request

# A test that takes longer than this shows its progress, and a Kill Job button.
TEST_WAIT_SECONDS = 1
MISSING = {"dataset": "choose a dataset", "step": "choose a step"}


def workbench(request: Request) -> HttpResponse:
    return render(request, "jobs/workbench.html", workbench_context(request, opening.opened_by(request)))


def workbench_context(request: Request, opened: opening.Opened, course: Course | None = None) -> dict[str, Any]:
    """Given a course, the page offers no other. Otherwise it starts on the user's newest."""
    courses = [course] if course else list(courses_of(request.user))
    offered = languages.offered()
    job_form, form = JobForm(), StepForm()
    job_form.fields["course"].widget.choices = [*((each.slug, each.name) for each in courses), ("", "None: private")]
    form.offer(offered)
    return {
        "job_form": job_form,
        "form": form,
        "courses": courses,
        "references": {each.id: each.reference() for each in offered},
        "public": tree.published(request.user).values("path", "size"),
        "opened": opened,
        "setup": {
            "user": request.user.username,
            "given": opened.state,
            "asked": opened.asked,
            "wordCount": opening.word_count(request.user, course=next(iter(courses), None)),
            "languages": {each.id: {"mode": each.editor_mode} | opening.starters(each) for each in offered},
            "courses": [{"slug": each.slug, "languages": each.languages} for each in courses],
        },
    }


@require_POST
def send(request: Request) -> JsonResponse:
    """Answers with `paths`, which is where each step's inputs are now, and with what the page should show."""
    draft, action = draft_in(request), request.POST.get("action")
    if action == "save":
        saved = actions.save(request.user, draft)
        return JsonResponse({"paths": saved.paths_by_step(), "message": f"Saved as “{saved.name}”."})
    job = actions.submit(request.user, draft, test=action != "submit")
    if not job.test:
        return JsonResponse({"paths": job.paths_by_step(), "redirect": reverse("job", args=[job.id])})
    tester.wait(job, TEST_WAIT_SECONDS)
    html = render_to_string("jobs/result.html", result_context(request, job) | {"in_workbench": True}, request)
    return JsonResponse({"paths": job.paths_by_step(), "html": html})


def draft_in(request: Request) -> Draft:
    """The field `job` is the form's state, as JSON."""
    try:
        sent = json.loads(request.POST["job"])
        steps = [step | {"input_paths": _inputs(step["inputs"])} for step in sent["steps"]]
        return draft_of(sent, steps)
    except (LookupError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("The form was not understood. Reload its page, and try again.") from error


def _inputs(sent: list[dict[str, Any]]) -> list[Input]:
    """Each is a `kind` and a `content`: a path, a step's name, or typed text. The page has sent any files ahead."""
    inputs: list[Input] = []
    for kind, content in ((each["kind"], str(each["content"])) for each in sent):
        if kind != "text" and not content.strip():
            raise InputError(f"Input {len(inputs) + 1} is empty: {MISSING.get(kind, 'type a path')}.")
        inputs.append(Typed(content) if kind == "text" else STEP * (kind == "step") + content)
    return inputs


@require_POST
def decode_source(request: Request) -> JsonResponse:
    """An uploaded source file goes back to the editor, so that what is shown is what runs."""
    return JsonResponse({"text": _text(uploads_in(request)[0]) + "\n"})


@require_POST
def import_pipeline(request: Request) -> JsonResponse:
    """A pipeline's file, with any source files that it names, becomes the form's state. Nothing is stored."""
    uploads = {upload.name: upload for upload in uploads_in(request)}
    tomls = [name for name in uploads if name.lower().endswith(".toml")]
    if len(tomls) != 1:
        raise InputError("Choose one .toml file, together with any source files that it names.")

    def source(path: str) -> str:
        if not (upload := uploads.get(path.rpartition("/")[2])):
            raise InputError(f"it names the source file {printable(path[:200])}. Choose that too, along with it.")
        return _text(upload) + "\n"

    pipeline = files.parse(_text(uploads[tomls[0]], whole_pipeline=True), tomls[0], source)
    pipeline.check(site.settings().limits)
    for step in pipeline.steps:
        languages.require(step.language)
    # `wmr example` puts its samples beside the file, under the names that they have in /shared.
    pipeline = with_paths(
        pipeline, {x: [x if x.startswith("/") else f"{tree.SHARED}/{x}"] for x in pipeline.data_paths}
    )
    return JsonResponse(opening.state_of(request.user, pipeline.name[:200], "", list(map(settings_of, pipeline.steps))))


def _text(upload: Upload, *, whole_pipeline: bool = False) -> str:
    limits = site.settings().limits
    with upload.path.open("rb") as file:
        return read_source(file, upload.name, files.limits_for_file(limits) if whole_pipeline else limits)
