"""Decide which runs there should be. Deleting a run's row is what stops it, because its lease goes with it."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Max, QuerySet, Sum

from webmapreduce.model.errors import InputError
from webmapreduce.model.units import MIB
from webmapreduce.web import quota
from webmapreduce.web.accounts.models import User
from webmapreduce.web.assignments.models import Assignment, Case, Run, Work
from webmapreduce.web.assignments.paths import portable
from webmapreduce.web.datasets.shelf import discard
from webmapreduce.web.jobs import actions
from webmapreduce.web.jobs.steps import StepSettings, footprint_of, pipeline_of

CHECKS_KEPT = 20  # of one student on one assignment
SPARE_BYTES = 16 * MIB  # of one student's hand-ins on one assignment, which a full quota does not stop
NO_INPUT = "This assignment has no input yet, so it cannot be checked or handed in. Tell your instructor."
NO_ANSWER = "The expected output is being worked out. Check again in a minute. You can still hand in."
UNSOLVED = "There is no expected output until your instructor mends this assignment. Tell them. You can still hand in."


def take(assignment: Assignment, user: User, steps: Sequence[StepSettings], now: datetime, *, hand_in: bool) -> Work:
    """A new check stops an unfinished one, and a new hand-in stops both kinds.

    A refusal could make a student late, so a hand-in needs no expected output. Its runs wait for that.
    """
    visible = assignment.cases.filter(hidden=False)
    if not visible.exists():
        raise InputError(NO_INPUT)
    if not hand_in and visible.filter(expected="").exists():
        raise InputError(UNSOLVED if visible.filter(runs__work=None, runs__passed=False).exists() else NO_ANSWER)
    kept = portable(assignment, steps)
    actions.check_pipeline(pipeline_of(assignment.title, kept), assignment.course)
    with transaction.atomic():
        actions.check_test_rate(user)
        user.submissions.create(test=True)
        own = assignment.works.filter(owner=user)
        checks = own.filter(handed_in=False).order_by("-id").values_list("id", flat=True)
        own.filter(id__in=list(checks[CHECKS_KEPT - 1 :])).delete()
        handed = own.filter(handed_in=True).aggregate(size=Sum("footprint", default=0))["size"]
        if not hand_in or handed + footprint_of(kept) > SPARE_BYTES:
            quota.check_storage(user, footprint_of(kept))
        Run.objects.filter(work__in=own if hand_in else own.filter(handed_in=False), passed=None).delete()
        work = own.create(
            assignment=assignment, owner=user, handed_in=hand_in, steps=kept, footprint=footprint_of(kept), created=now
        )
        cases = assignment.cases.all() if hand_in else visible
        Run.objects.bulk_create(Run(work=work, case=case) for case in cases)
    return work


def counted(assignment: Assignment) -> QuerySet[Work]:
    """Each person's last hand-in."""
    lasts = assignment.works.filter(handed_in=True).values("owner").annotate(last=Max("id")).values("last")
    return assignment.works.filter(id__in=lasts)


@transaction.atomic
def catch_up(assignment: Assignment) -> None:
    """Queue whichever of the solution's runs, and of the counted hand-ins' runs, are not there."""
    works = [None, *counted(assignment).values_list("id", flat=True)]
    there = set(Run.objects.filter(case__assignment=assignment).values_list("work_id", "case_id"))
    wanted = [(work, case.id) for case in assignment.cases.all() for work in works]
    new = [Run(work_id=work, case_id=case, is_regrade=bool(work)) for work, case in wanted if (work, case) not in there]
    Run.objects.bulk_create(new)


@transaction.atomic
def regrade(assignment: Assignment) -> None:
    """The solution gets another try too, wherever it has failed."""
    runs = Run.objects.filter(case__assignment=assignment)
    runs.filter(work__in=counted(assignment)).delete()
    runs.filter(work=None, case__expected="").delete()
    catch_up(assignment)


@transaction.atomic
def regrade_one(work: Work) -> None:
    work.runs.all().delete()
    Run.objects.bulk_create(Run(work=work, case=case, is_regrade=True) for case in work.assignment.cases.all())


@transaction.atomic
def start_over(assignment: Assignment, *, new_solution: bool) -> None:
    """After a change to the solution or to the comparison, no earlier result holds."""
    runs = Run.objects.filter(case__assignment=assignment)
    (runs if new_solution else runs.exclude(work=None)).delete()
    if new_solution:
        for case in assignment.cases.all():
            discard_expected(case)
        assignment.cases.update(expected="", expected_lines=0, expected_size=0)
    catch_up(assignment)


def discard_expected(case: Case) -> None:
    if case.expected:
        discard(case.expected)
