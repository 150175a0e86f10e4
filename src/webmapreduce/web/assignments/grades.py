"""Grades as CSV. A score that is not known yet is left empty, and never counted as nothing."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from webmapreduce.storage.spreadsheet import as_csv
from webmapreduce.web.assignments.models import Assignment
from webmapreduce.web.assignments.standing import Score, Standing, standings
from webmapreduce.web.courses.models import Course, Membership

WHO = ("Name", "Username", "Student ID")


def assignment_csv(assignment: Assignment) -> Iterator[bytes]:
    zone = assignment.course.zone

    def time(moment: datetime) -> str:
        return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"

    def row(each: Standing) -> tuple[object, ...]:
        last = each.last
        parts = (_passed(last.visible), _passed(last.hidden), time(last.work.created)) if last else ("", "", "")
        return *_who(each.member), *_grade(each), *parts, time(each.due), each.attempts

    heading = *WHO, "Score (%)", "Status", "Visible passed", "Hidden passed", f"Handed in ({zone})", "Due", "Attempts"
    return as_csv(map(as_line, [heading, *map(row, standings(assignment, list(assignment.course.students())))]))


def course_csv(course: Course) -> Iterator[bytes]:
    students = list(course.students())
    rows = [list(WHO), *(list(_who(member)) for member in students)]
    for assignment in course.assignments.all():
        cells = [(f"{assignment} (%)", f"{assignment} (status)"), *map(_grade, standings(assignment, students))]
        for row, more in zip(rows, cells, strict=True):
            row += more
    return as_csv(map(as_line, rows))


def as_line(cells: Iterable[object]) -> bytes:
    """For as_csv, which starts a cell at each tab."""
    return ("\t".join(" ".join(str(cell).split()) for cell in cells) + "\n").encode()


def _who(member: Membership) -> tuple[str, str, str]:
    return member.name, member.user.username, member.student_id


def _grade(standing: Standing) -> tuple[str, str]:
    if not standing.last:
        return "", standing.status
    return standing.last.whole.percent, standing.status + ("" if standing.last.whole.known else ", not scored yet")


def _passed(score: Score) -> object:
    return score.passed if score.known else ""
