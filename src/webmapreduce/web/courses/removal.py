"""Remove a finished course, with the accounts that exist only for it."""

from django.db import transaction
from django.db.models import Q, QuerySet

from webmapreduce.model.errors import InputError
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course, Membership
from webmapreduce.web.datasets import store
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs import actions
from webmapreduce.web.jobs.models import Configuration, Job


def accounts_to_remove(course: Course) -> QuerySet[User]:
    """Its students that have neither a place nor an invitation in another course."""
    return _own_students(course).exclude(id__in=Membership.objects.exclude(course=course).values("user"))


def _own_students(course: Course) -> QuerySet[User]:
    """Those that it created, unless they have been promoted or are on its staff."""
    staff = course.memberships.filter(role__in=Membership.STAFF).values("user")
    return User.objects.filter(origin__course=course, role=User.Role.STUDENT).exclude(id__in=staff)


def remove(course: Course) -> int:
    """All of it, or nothing. Accounts that stay keep their own jobs. Returns how many accounts went."""
    for job in Job.objects.filter(owner__in=accounts_to_remove(course), state__in=Job.ACTIVE):
        actions.kill(job)
    with transaction.atomic():
        users = list(accounts_to_remove(course))
        jobs = Job.objects.filter(owner__in=users)
        actions.delete_all(jobs.order_by("is_step"))
        if left := jobs.first():
            raise InputError(f"Job {left.id}, by {left.owner}, is still stopping. Try again in a few seconds.")
        course.assignments.all().delete()
        Configuration.objects.filter(owner__in=users).delete()
        datasets = Dataset.objects.filter(Q(course=course) | Q(owner__in=users))
        while dataset := datasets.first():  # afresh, because removing one may change its twin
            store.remove(dataset)
        User.objects.filter(id__in=[user.id for user in users]).delete()
        _hand_on_origins(course)
        course.delete()
    return len(users)


def _hand_on_origins(course: Course) -> None:
    """So that an account which stays for another course's sake goes with the last of them."""
    for origin in course.origins.filter(user__in=_own_students(course)):
        if place := Membership.objects.filter(user=origin.user_id).exclude(course=course).first():
            origin.course_id, origin.inherited = place.course_id, True
            origin.save()
