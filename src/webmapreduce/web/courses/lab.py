"""What a class is doing now: who is running what, who keeps failing, and the commonest errors."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from webmapreduce.model.errors import Failure
from webmapreduce.web.assignments.models import Run
from webmapreduce.web.courses.models import Course, Membership
from webmapreduce.web.jobs.models import Job

STREAK = 2  # failures in a row
MOST_ERRORS, MOST_EVENTS = 10, 5000
# What differs between two students who have made the same mistake.
PARTICULARS = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|‘[^’]*’|(?<![\w.])\d+(?:\.\d+)?""")  # noqa: RUF001
WRONG = "wrong"


@dataclass(frozen=True)
class Event:
    """A job, a test, a check or a hand-in."""

    who: Membership
    kind: str
    name: str
    url: str  # of the page with its code
    time: datetime
    state: str  # a job's, or WRONG
    failure: Failure | None

    @property
    def active(self) -> bool:
        return self.state in Job.ACTIVE

    @property
    def failed(self) -> bool:
        return self.state in (Job.State.FAILED, WRONG)

    @property
    def problem(self) -> str:
        return self.failure.message.partition("\n")[0][:300] if self.failure else "The output is not the expected one."


@dataclass(frozen=True)
class Error:
    message: str
    count: int
    latest: list[Event]  # one for each student


@dataclass(frozen=True)
class Lab:
    running: list[Event]
    failing: list[tuple[Event, int]]  # the latest failure, and how many there have been in a row
    errors: list[Error]
    latest: list[Event]  # one for each student
    idle: list[Membership]


def lab_of(course: Course, period: timedelta) -> Lab:
    students = {member.user_id: member for member in course.students()}
    since = timezone.now() - period
    events = sorted([*_jobs(course, students, since), *_checks(course, students, since)], key=_newest_first)
    own = defaultdict(list)
    for event in events:
        own[event.who.user_id].append(event)
    streaks = [_streak(each) for each in own.values()]
    return Lab(
        running=[event for event in reversed(events) if event.active],
        failing=sorted(((x[0], len(x)) for x in streaks if len(x) >= STREAK), key=lambda pair: -pair[1]),
        errors=_errors(events),
        latest=[each[0] for each in own.values()],
        idle=[member for user_id, member in students.items() if user_id not in own],
    )


def _newest_first(event: Event) -> float:
    return -event.time.timestamp()


def _jobs(course: Course, students: dict[int, Membership], since: datetime) -> Iterator[Event]:
    recent = Q(created__gte=since) | Q(ended__gte=since) | Q(state__in=Job.ACTIVE)
    jobs = course.jobs.filter(recent, is_step=False).order_by("-id")
    for job in jobs.only("course", "owner", "name", "test", "created", "state", "error")[:MOST_EVENTS]:
        if who := students.get(job.owner_id):
            kind, url = "Test" if job.test else "Job", reverse("job", args=[job.id])
            yield Event(who, kind, job.name, url, job.created, job.state, job.failure)


def _checks(course: Course, students: dict[int, Membership], since: datetime) -> Iterator[Event]:
    """Only the visible inputs count, because this page may be on a projector."""
    recent = Run.objects.filter(work__assignment__course=course, work__created__gte=since, case__hidden=False)
    runs = recent.select_related("work__assignment").order_by("-work_id", "case_id")
    slim = runs.defer(
        "difference", "work__steps", *(f"work__assignment__{x}" for x in ("brief", "solution", "starter"))
    )
    for work, group in itertools.groupby(slim[:MOST_EVENTS], lambda run: run.work):
        if work and (who := students.get(work.owner_id)):
            url = reverse("work", args=[work.id])
            yield Event(who, work.kind, work.assignment.title, url, work.created, *_outcome(list(group)))


def _outcome(runs: list[Run]) -> tuple[str, Failure | None]:
    if any(run.passed is None for run in runs):
        return Job.State.RUNNING if any(run.state == Job.State.RUNNING for run in runs) else Job.State.QUEUED, None
    if failure := next(filter(None, (run.failure for run in runs)), None):
        return Job.State.FAILED, failure
    return Job.State.SUCCEEDED if all(run.passed for run in runs) else WRONG, None


def _streak(events: list[Event]) -> list[Event]:
    """What is still running, was killed, or failed through the machine's fault neither adds to it nor ends it."""
    ended = (x for x in events if not (x.active or x.state == Job.State.KILLED or (x.failure and x.failure.ours)))
    return list(itertools.takewhile(lambda event: event.failed, ended))


def _errors(events: list[Event]) -> list[Error]:
    """The one that has stopped the most students comes first."""
    alike = defaultdict(list)
    for event in events:
        if event.failed:
            alike[PARTICULARS.sub("…", event.problem)].append(event)
    errors = []
    for pattern, group in alike.items():
        latest = sorted({event.who.user_id: event for event in reversed(group)}.values(), key=_newest_first)
        same = len({event.problem for event in group}) == 1
        errors.append(Error(group[0].problem if same else pattern, len(group), latest))
    return sorted(errors, key=lambda error: (-len(error.latest), -error.count))[:MOST_ERRORS]
