"""Where each student stands: their due date, the work that counts, its score, and how much of that they may see."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count
from django.utils import timezone

from webmapreduce.web.assignments import grading
from webmapreduce.web.assignments.models import Assignment, Case, Run, Work
from webmapreduce.web.courses.models import Membership

FIRST_LOOK = timedelta(minutes=1)


def is_past(due: datetime, time: datetime) -> bool:
    """Work that is due at 23:59 is on time at 23:59:59."""
    return time >= due + timedelta(minutes=1)


@dataclass(frozen=True)
class Score:
    """Each input is worth one point, for the whole of its expected output."""

    passed: int
    judged: int
    total: int

    @classmethod
    def of(cls, cases: Sequence[Case], runs: Sequence[Run]) -> "Score":
        wanted = {case.id for case in cases}
        verdicts = [run.passed for run in runs if run.case_id in wanted and run.passed is not None]
        return cls(sum(verdicts), len(verdicts), len(cases))

    def __str__(self) -> str:
        return f"{self.passed} of {self.total}"

    @property
    def known(self) -> bool:
        return self.judged == self.total

    @property
    def percent(self) -> str:
        return f"{100 * self.passed / self.total:.1f}".removesuffix(".0") if self.known and self.total else ""


@dataclass(frozen=True)
class Marked:
    """Some work, and its results. Of the hidden inputs, a student's page may use only `revealed` and `has_hidden`."""

    work: Work
    due: datetime
    cases: Sequence[Case]
    runs: Sequence[Run]
    counts: bool  # it is its owner's last hand-in
    joined: datetime | None  # when its owner came into the course

    @property
    def late(self) -> bool:
        return self.work.handed_in and is_past(self.due, self.work.created)

    @property
    def visible(self) -> Score:
        return Score.of([case for case in self.cases if not case.hidden], self.runs)

    @property
    def hidden(self) -> Score:
        return Score.of([case for case in self.cases if case.hidden], self.runs)

    @property
    def whole(self) -> Score:
        return Score.of(self.cases, self.runs)

    @property
    def has_hidden(self) -> bool:
        return self.work.handed_in and any(case.hidden for case in self.cases)

    @property
    def past_due(self) -> bool:
        return is_past(self.due, timezone.now())

    @property
    def joined_late(self) -> bool:
        """Such an account may be the second one of a student who has an extension."""
        return bool(self.joined and is_past(self.due, self.joined))

    @property
    def revealed(self) -> bool:
        """A program can set its own running time from what it reads, so a score does not appear when it is ready.

        It appears 1, 2, 4, 8 or more minutes after the hand-in: at the first of those by which it was.
        """
        if self.joined_late or not (self.counts and self.has_hidden and self.past_due and self.whole.known):
            return False
        hidden = {case.id for case in self.cases if case.hidden}
        ends = [run.ended for run in self.runs if run.case_id in hidden and run.ended and not run.is_regrade]
        took = max([FIRST_LOOK, *(end - self.work.created for end in ends)])
        return timezone.now() >= self.work.created + FIRST_LOOK * (1 << math.ceil(math.log2(took / FIRST_LOOK)))

    def results(self, *, with_hidden: bool) -> list[tuple[Case, Run | None]]:
        runs = {run.case_id: run for run in self.runs}
        shown = with_hidden and self.work.handed_in
        return [(case, runs.get(case.id)) for case in self.cases if shown or not case.hidden]


@dataclass(frozen=True)
class Standing:
    member: Membership
    due: datetime
    extended: bool
    last: Marked | None
    attempts: int

    @property
    def past_due(self) -> bool:
        return is_past(self.due, timezone.now())

    @property
    def status(self) -> str:
        return "Not handed in" if not self.last else "Late" if self.last.late else "On time"


def marked(assignment: Assignment, works: Sequence[Work]) -> list[Marked]:
    cases, runs = list(assignment.cases.all()), defaultdict(list)
    for run in Run.objects.filter(work__in=[work.id for work in works]):
        runs[run.work_id].append(run)
    counted = set(grading.counted(assignment).values_list("id", flat=True))
    dues = _dues(assignment)
    owners = Membership.objects.filter(course=assignment.course_id, user__in={work.owner_id for work in works})
    joined = dict(owners.values_list("user", "joined"))
    return [
        Marked(work, dues[work.owner_id], cases, runs[work.id], work.id in counted, joined.get(work.owner_id))
        for work in works
    ]


def _dues(assignment: Assignment) -> defaultdict[int, datetime]:
    """An extension never makes one earlier."""
    later = assignment.extensions.filter(due__gt=assignment.due).values_list("student_id", "due")
    return defaultdict(lambda: assignment.due, later)


def standings(assignment: Assignment, members: Sequence[Membership]) -> list[Standing]:
    theirs = [member.user_id for member in members]
    works = grading.counted(assignment).filter(owner__in=theirs).defer("steps")
    lasts, dues = {each.work.owner_id: each for each in marked(assignment, list(works))}, _dues(assignment)
    attempts = dict(assignment.works.filter(handed_in=True).values_list("owner").annotate(Count("id")))
    return [
        Standing(member, dues[user], dues[user] != assignment.due, lasts.get(user), attempts.get(user, 0))
        for member, user in zip(members, theirs, strict=True)
    ]


def overview(me: Membership) -> list[tuple[Assignment, Standing, int]]:
    """Each assignment, one's own standing, and for the staff how many students have handed in."""
    students = me.course.students().values("user")
    return [
        (each, standings(each, [me])[0], grading.counted(each).filter(owner__in=students).count() if me.is_staff else 0)
        for each in me.course.assignments.defer("solution", "starter", "brief")
    ]
