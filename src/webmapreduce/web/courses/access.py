"""Who may see and change a course."""

from enum import Enum

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from webmapreduce.model.errors import InputError
from webmapreduce.model.units import printable
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course, Membership, Origin


class Needs(Enum):
    """The roles that may do something."""

    MEMBER = tuple(Membership.Role)
    STAFF = Membership.STAFF
    INSTRUCTOR = (Membership.Role.INSTRUCTOR,)


def courses_of(user: User, needs: Needs = Needs.MEMBER) -> QuerySet[Course]:
    """Newest first."""
    places = user.memberships.filter(accepted=True, role__in=needs.value)
    return Course.objects.filter(id__in=places.values("course_id")).order_by("-id")


def member_for(user: User, course_id: int, needs: Needs = Needs.MEMBER) -> Membership:
    """The user's place in a course, or 404. An administrator stands in every course as an instructor."""
    course = get_object_or_404(Course, id=course_id)
    if user.is_admin:
        return Membership(course=course, user=user, role=Membership.Role.INSTRUCTOR, accepted=True)
    if not (member := course.memberships.filter(user=user, accepted=True, role__in=needs.value).first()):
        raise Http404
    return member


def course_named(user: User, slug: str, needs: Needs = Needs.MEMBER) -> Course | None:
    """For a field that may be left empty."""
    courses = Course.objects.all() if user.is_admin else courses_of(user, needs)
    if (course := next((each for each in courses if each.slug == slug), None)) or not slug:
        return course
    role = "a member" if needs is Needs.MEMBER else "an instructor"
    raise InputError(f'You are not {role} of a course with the short name "{printable(slug[:80])}".')


def may_create_courses(user: User) -> bool:
    return user.role != User.Role.STUDENT


def resettable(course: Course) -> QuerySet[User]:
    """A reset link is a way into an account, so it must lead to nothing that the instructor does not have."""
    return User.objects.filter(
        id__in=Origin.objects.filter(course=course, user__in=course.students().values("user")).values("user"),
        role=User.Role.STUDENT,
        from_ldap=False,
    ).exclude(memberships__role__in=Membership.STAFF)
