"""What the New Job page opens on, in the shape that its script keeps: a name, and the steps with their inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.shortcuts import get_object_or_404

from webmapreduce.gallery.catalogue import Entry, entry_named
from webmapreduce.languages.language import Language
from webmapreduce.model.errors import Failure, InputError
from webmapreduce.model.job import Role
from webmapreduce.model.pipeline import STEP, Step
from webmapreduce.model.units import KIB
from webmapreduce.web.accounts.models import User
from webmapreduce.web.assignments.access import withheld_examples
from webmapreduce.web.courses.access import courses_open_to
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets import samples, tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs import actions, languages
from webmapreduce.web.jobs.forms import lines_of
from webmapreduce.web.jobs.models import Job, SharedConfiguration
from webmapreduce.web.jobs.steps import StepSettings, settings_of
from webmapreduce.web.pages import Request, id_in

FIRST_INPUT = "the cat sat on the mat\nthe dog sat\n"
EDITABLE_BYTES = 256 * KIB

State = dict[str, Any]


@dataclass(frozen=True)
class Opened:
    state: State
    asked: bool = True  # the address names it, so it comes before the user's latest draft
    failure: Failure | None = None
    example: Entry | None = None


def opened_by(request: Request) -> Opened:
    user = request.user
    if name := request.GET.get("example"):
        example = entry_named(name)
        if name in withheld_examples(user):
            raise InputError(f"{example.title} is an assignment in one of your courses, so its solution is not shown.")
        samples.provide(example.pipeline.data_paths)
        return Opened(
            state_of(user, example.title, "", list(map(settings_of, example.pipeline.steps))), example=example
        )
    shared = SharedConfiguration.objects.filter(course__in=courses_open_to(user))
    for parameter, rows in (
        ("job", actions.jobs_for(user)),
        ("configuration", user.configurations),
        ("shared", shared),
    ):
        if request.GET.get(parameter):
            row = get_object_or_404(rows, id=id_in(request, parameter))
            state = state_of(user, row.name, row.engine, row.step_settings())
            if isinstance(row, Job | SharedConfiguration):
                state["course"] = row.course.slug if row.course else ""
            return Opened(state, failure=getattr(row, "failure", None))
    return Opened(word_count(user, request.GET.getlist("input"), courses_open_to(user).first()), asked=False)


def word_count(user: User, paths: Sequence[str] = (), course: Course | None = None) -> State:
    allowed = (each for each in languages.offered() if not course or course.allows(each.id))
    first = next(allowed, languages.catalogue().named(languages.FIRST_LANGUAGE))
    step = Step("step1", first.id, first.starter(Role.MAPPER), first.starter(Role.REDUCER), tuple(paths))
    state = state_of(user, "Word count", "", [settings_of(step)])
    state["steps"][0]["inputs"] = state["steps"][0]["inputs"] or [{"kind": "text", "text": FIRST_INPUT}]
    return state


def starters(language: Language) -> dict[str, str]:
    return {role.value: language.starter(role) for role in (Role.MAPPER, Role.REDUCER)}


def state_of(user: User, name: str, engine: str, steps: Sequence[StepSettings]) -> State:
    def shown(step: StepSettings) -> State:
        named = {field: lines_of(step[field]) for field in ("params", "side_files")}
        ones = {field: "" for field in ("reduces", "repeat") if step[field] == 1}
        return step | named | ones | {"inputs": _inputs(user, step["input_paths"][: actions.MOST_INPUTS])}

    return {"name": name, "engine": engine, "steps": list(map(shown, steps))}


def _inputs(user: User, paths: list[str]) -> list[State]:
    """How the form shows each path. Typed input comes with its text, so that it can be edited again."""
    datasets = {each.path: each for each in tree.readable(user).filter(path__in=[x for x in paths if "\0" not in x])}

    def state(path: str) -> State:
        dataset = datasets.get(path)
        if path.startswith(STEP):
            return {"kind": "step", "step": path.removeprefix(STEP)}
        if dataset and (dataset.course_id or not dataset.owner_id):
            return {"kind": "dataset", "dataset": path}
        if dataset and dataset.kind == Dataset.Kind.TYPED and dataset.size <= EDITABLE_BYTES:
            return {"kind": "path", "path": path, "text": dataset.root.read_bytes().decode(), "textStored": True}
        return {"kind": "path", "path": path}

    return list(map(state, paths))
