"""Who may see and change a course."""

from enum import Enum

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from webmapreduce.model.errors import InputError
from webmapreduce.model.units import printable
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course, Membership


class Needs(Enum):
    """The roles that may do something."""

    MEMBER = tuple(Membership.Role)
    STAFF = Membership.STAFF
    INSTRUCTOR = (Membership.Role.INSTRUCTOR,)


def courses_of(user: User, needs: Needs = Needs.MEMBER) -> QuerySet[Course]:
    """Those that the user has joined, newest first."""
    places = user.memberships.filter(accepted=True, role__in=needs.value)
    return Course.objects.filter(id__in=places.values("course_id")).order_by("-id")


def courses_open_to(user: User, needs: Needs = Needs.MEMBER) -> QuerySet[Course]:
    """An administrator stands in every course as an instructor."""
    return Course.objects.order_by("-id") if user.is_admin else courses_of(user, needs)


def member_for(user: User, course_id: int, needs: Needs = Needs.MEMBER) -> Membership:
    """The user's place in a course that is open to them, or 404."""
    course = get_object_or_404(courses_open_to(user, needs), id=course_id)
    stand_in = Membership(course=course, user=user, role=Membership.Role.INSTRUCTOR, accepted=True)
    return stand_in if user.is_admin else get_object_or_404(course.memberships, user=user)


def course_named(user: User, slug: str, needs: Needs = Needs.MEMBER) -> Course | None:
    """For a field that may be left empty."""
    courses = courses_open_to(user, needs)
    if (course := next((each for each in courses if each.slug == slug), None)) or not slug:
        return course
    role = "a member" if needs is Needs.MEMBER else "an instructor"
    raise InputError(f'You are not {role} of a course with the short name "{printable(slug[:80])}".')


def may_create_courses(user: User) -> bool:
    return user.role != User.Role.STUDENT
