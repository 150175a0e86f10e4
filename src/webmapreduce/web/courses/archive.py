"""A whole course as a zip archive that can be read without the site."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from django.utils.text import slugify

from webmapreduce.model.job import InputFile
from webmapreduce.model.pipeline import Pipeline
from webmapreduce.pipelines import files
from webmapreduce.storage.archives import zipped
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.spreadsheet import as_csv
from webmapreduce.web import site
from webmapreduce.web.assignments import grades
from webmapreduce.web.assignments.models import Assignment
from webmapreduce.web.assignments.paths import runnable
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs.steps import pipeline_of

Item = InputFile | tuple[str, Iterable[bytes]]  # a stored file, or a name and its content


def archive_of(course: Course) -> Iterator[bytes]:
    def as_file(item: Item, spare: Path) -> InputFile:
        if not isinstance(item, InputFile):
            item = InputFile(item[0], str(spare), spare.write_bytes(b"".join(item[1])))
        return replace(item, name=f"{course.slug}/{item.name}")

    with site.scratch() as folder:
        yield from zipped((as_file(item, folder / "item") for item in _items(course)), "")


def _items(course: Course) -> Iterator[Item]:
    members = course.memberships.filter(accepted=True).order_by("user__username")
    people = members.values_list("user__username", "name", "student_id", "role")
    yield "people.csv", as_csv(map(grades.as_line, [("Username", "Name", "Student ID", "Role"), *people]))
    yield "grades.csv", grades.course_csv(course)
    for assignment in course.assignments.all():
        yield from _assignment(assignment, f"assignments/{_named(assignment.id, assignment.title)}")
    for dataset in course.datasets.filter(case=None):
        yield from _files(dataset, f"datasets/{dataset.name}")
    for shared in course.configurations.all():
        yield _toml(f"configurations/{_named(shared.id, shared.name)}", shared.pipeline())
    for job_id in list(course.jobs.filter(is_step=False, test=False).values_list("id", flat=True)):
        if job := course.jobs.filter(id=job_id).first():  # one at a time, because code can be large
            name = f"jobs/{job.owner}/{_named(job.id, job.name)}"
            yield _toml(name, job.pipeline())
            yield from _files(job.output, f"{name}-output") if job.output else ()


def _assignment(assignment: Assignment, folder: str) -> Iterator[Item]:
    title = assignment.title
    yield f"{folder}/brief.md", [f"# {title}\n\n{assignment.brief}\n".encode()]
    yield f"{folder}/rules.txt", [_rules(assignment).encode()]
    yield f"{folder}/grades.csv", grades.assignment_csv(assignment)
    for name, steps in (("solution", assignment.solution), ("starter", assignment.starter)):
        if steps:
            yield _toml(f"{folder}/{name}", pipeline_of(title, runnable(assignment, steps)))
    for case in assignment.cases.all():
        yield from list_files(case.root, f"{folder}/{slugify(case.label)}")
        if case.expected:
            yield from list_files(case.expected_root, f"{folder}/{slugify(case.label)}-expected")
    for work_id in list(assignment.works.filter(handed_in=True).values_list("id", flat=True)):
        work = assignment.works.get(id=work_id)
        name = f"{folder}/hand-ins/{work.owner}/{work.created.astimezone(assignment.course.zone):%Y-%m-%d-%H%M%S}"
        yield _toml(f"{name}-{work.id}", pipeline_of(title, runnable(assignment, work.steps)))


def _rules(assignment: Assignment) -> str:
    zone, rules = assignment.course.zone, assignment.rules
    return (
        f"Due: {assignment.due.astimezone(zone):%Y-%m-%d %H:%M} {zone}\n"
        f"Order of lines: {'ignored' if rules.ignore_order else 'compared'}\n"
        f"Numeric tolerance: {'none' if rules.tolerance is None else rules.margin}\n"
    )


def _files(dataset: Dataset, name: str) -> list[InputFile]:
    return list_files(dataset.root, name, follow_links=False)


def _toml(name: str, pipeline: Pipeline) -> Item:
    return f"{name}.toml", [files.dump(pipeline).encode()]


def _named(number: int, name: str) -> str:
    return f"{number}-{slugify(name)[:60]}".rstrip("-")
