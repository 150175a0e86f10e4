"""Make and change an assignment, from the instructor's own code or from the gallery."""

import contextlib
import secrets
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from webmapreduce.gallery.catalogue import Entry
from webmapreduce.gallery.samples import SAMPLES, SITE_PREFIX, write_sample
from webmapreduce.model.errors import InputError
from webmapreduce.model.job import Role
from webmapreduce.model.units import KIB
from webmapreduce.storage.listing import list_files
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.assignments import cases, grading
from webmapreduce.web.assignments.models import Assignment
from webmapreduce.web.assignments.paths import portable, slots_for
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets import samples
from webmapreduce.web.jobs import languages
from webmapreduce.web.jobs.steps import StepSettings, pipeline_of, settings_of

Steps = Sequence[StepSettings]

HIDDEN_TEXT_BYTES = 24 * KIB  # for a sample that has no size of its own
# The gallery's tasks that ask for an order, and those whose numbers depend on how they are worked out.
ORDERED = {"concordance", "join", "movie-ratings", "order-by-frequency", "road-accidents", "songs-by-genre"}
TOLERANCES = {
    "broadcasting": (0.001, False),
    "clustering": (0.000001, False),
    "mean-degree": (0.00001, False),
    "pagerank": (0.005, True),
}


def default_due(course: Course) -> datetime:
    day = timezone.localdate(timezone=course.zone) + timedelta(weeks=1)
    return datetime.combine(day, time(23, 59), course.zone)


def create(assignment: Assignment, owner: User, solution: Steps, starter: Steps | None, *, own_input: bool) -> None:
    """With `own_input`, what the solution read becomes the first visible input."""
    with _whole_or_none(assignment):
        save(assignment, solution, None, own_input=own_input)
        if own_input:
            samples.provide(paths := [path for _, path in assignment.slots])
            cases.add(assignment, owner, [cases.content_at(owner, path) for path in paths], hidden=False)
        save(assignment, None, starter)  # which may name a file inside that input


def withhold(assignment: Assignment, example: str) -> None:
    """Earlier ones stay withheld, because the brief may still be theirs."""
    assignment.examples = " ".join(sorted({*assignment.examples.split(), example}))


def save(assignment: Assignment, solution: Steps | None, starter: Steps | None, *, own_input: bool = False) -> None:
    """None keeps the code that it has. Whatever the change makes stale is worked out again."""
    if solution is not None:
        _set_solution(assignment, solution, own_input)
    if starter is not None:
        for step in starter:
            languages.require(step["language"], assignment.course)
        assignment.starter = portable(assignment, starter, by_staff=True)
    if assignment.starter and _code(assignment.starter) == _code(assignment.solution):
        raise InputError("The starter code is the solution itself. Students would be given the answer.")
    with transaction.atomic():
        before = Assignment.objects.filter(id=assignment.id).first()
        assignment.save()
        if before and (before.solution, before.rules) != (assignment.solution, assignment.rules):
            grading.start_over(assignment, new_solution=before.solution != assignment.solution)


def _set_solution(assignment: Assignment, steps: Steps, own_input: bool) -> None:
    """Once there are inputs or hand-ins, a new solution has to read what the old one did."""
    if not assignment.id or not (assignment.cases.exists() or assignment.works.exists() or assignment.starter):
        assignment.slots = slots_for(pipeline_of("", steps).data_paths, keep_names=own_input)
    assignment.solution = portable(assignment, steps, by_staff=True)


def _code(steps: Steps) -> list[list[str]]:
    return [[step[role].strip() for role in Role] for step in steps]


@contextlib.contextmanager
def _whole_or_none(assignment: Assignment) -> Iterator[None]:
    """For a new one. Copying its inputs is too slow to hold a transaction for."""
    try:
        yield
    except BaseException:
        Assignment.objects.filter(id=assignment.id).delete()
        raise


def from_gallery(entry: Entry, course: Course, owner: User) -> Assignment:
    """Its visible input is the usual sample. Its hidden one comes from a seed that is not kept."""
    tolerance, relative = TOLERANCES.get(entry.id, (None, False))
    assignment = Assignment(course=course, title=entry.title, brief=entry.task, due=default_due(course))
    assignment.examples, assignment.ignore_order = entry.id, entry.id not in ORDERED
    assignment.tolerance, assignment.relative = tolerance, relative
    with _whole_or_none(assignment):
        save(assignment, list(map(settings_of, entry.pipeline.steps)), None, own_input=True)
        for hidden in (False, True):
            with site.scratch() as folder:
                inside = [path.removeprefix(SITE_PREFIX) for path in entry.pipeline.data_paths]
                for name in {path.partition("/")[0] for path in inside}:
                    other = (SAMPLES[name].default_size or HIDDEN_TEXT_BYTES, secrets.randbits(128)) if hidden else ()
                    write_sample(name, folder / name, *other)
                cases.add(assignment, owner, [(x, list_files(folder / x, x)) for x in inside], hidden=hidden)
    return assignment
