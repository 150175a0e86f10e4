"""Whose password an instructor may reset. A link is a way into an account, so must lead to nothing they lack."""

from django.db.models import Q, QuerySet

from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course, Membership, Origin


def resettable(course: Course) -> QuerySet[Membership]:
    members = course.memberships.select_related("user").order_by("user__username")
    for barred in _bars(course).values():
        members = members.exclude(barred)
    return members


def newcomers(course: Course) -> QuerySet[Membership]:
    """Those of them who have never logged in."""
    return resettable(course).filter(user__last_login=None)


def refusal(member: Membership) -> str:
    """Empty if there is none."""
    if member.accepted and member.user.from_ldap:
        return "They log in with the directory's password, which cannot be set here."
    own = Membership.objects.filter(id=member.id)
    reasons = (reason for reason, barred in _bars(member.course).items() if own.filter(barred).exists())
    reason = next(reasons, "")
    return reason and f"You cannot reset this password, because {reason}. An administrator can."


def _bars(course: Course) -> dict[str, Q]:
    created = Origin.objects.filter(course=course, inherited=False).values("user")
    elsewhere = Membership.objects.exclude(course=course)
    return {
        "they have not accepted your invitation": Q(accepted=False),
        "this course did not create the account": ~Q(user__in=created),
        "the directory keeps it": Q(user__from_ldap=True),
        "the account is not a student's": ~Q(user__role=User.Role.STUDENT),
        "they are on the course's staff": Q(role__in=Membership.STAFF, user__last_login__isnull=False),
        "they are also in another course": Q(user__in=elsewhere.filter(accepted=True).values("user")),
        "another course has invited them to its staff": Q(
            user__in=elsewhere.filter(role__in=Membership.STAFF).values("user")
        ),
    }
