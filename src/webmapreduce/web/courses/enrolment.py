"""How people come into a course, and leave it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from webmapreduce.model.errors import InputError
from webmapreduce.web import site
from webmapreduce.web.accounts import credentials
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course, Membership, Origin
from webmapreduce.web.courses.roster import Person


@dataclass
class Added:
    created: list[Membership] = field(default_factory=list)
    invited: list[Membership] = field(default_factory=list)


@transaction.atomic
def found(course: Course, instructor: User) -> None:
    course.code = credentials.new_code()
    course.save()
    course.memberships.create(user=instructor, role=Membership.Role.INSTRUCTOR, accepted=True, joined=timezone.now())


def course_of_code(typed: str) -> Course | None:
    return None if site.owner_mode() else Course.objects.filter(code=credentials.tidy_code(typed)).first()


@transaction.atomic
def join(course: Course, user: User, name: str, *, new_account: bool = False) -> None:
    """By the course's code, which also accepts any invitation. A name from the roster stays."""
    accept(course.memberships.get_or_create(user=user)[0])
    course.memberships.filter(user=user, name="").update(name=name)
    if new_account:
        Origin.objects.create(user=user, course=course)


@transaction.atomic
def accept(invitation: Membership) -> None:
    if Membership.objects.filter(id=invitation.id, accepted=False).update(accepted=True, joined=timezone.now()):
        _secure(invitation)


@transaction.atomic
def add(course: Course, people: Sequence[Person], role: str, *, from_ldap: bool = False) -> Added:
    """All of them, or none. A new account joins at once, one that exists is invited, and a member keeps their role."""
    names = list(dict.fromkeys(person.username for person in people))
    users = User.objects.in_bulk(names, field_name="username")
    new = credentials.add_users([name for name in names if name not in users], User.Role.STUDENT, from_ldap=from_ldap)
    Origin.objects.bulk_create(Origin(user=user, course=course) for user in new)
    everyone, added = users | {user.username: user for user in new}, Added()
    for person in people:
        start = {"role": role} | ({} if person.username in users else {"accepted": True, "joined": timezone.now()})
        member, is_new = course.memberships.get_or_create(user=everyone[person.username], defaults=start)
        member.name, member.student_id = person.name or member.name, person.student_id or member.student_id
        member.save()
        if is_new:
            (added.created if member.accepted else added.invited).append(member)
    return added


@transaction.atomic
def change_role(member: Membership, role: str, by: User) -> bool:
    """Whether it is a promotion, which ends their links."""
    _refuse_oneself(member, by)
    ranks = Membership.Role.values
    promoted = member.accepted and ranks.index(role) > ranks.index(member.role)
    member.role = role
    member.save(update_fields=["role"])
    if not member.is_instructor:
        _hand_over(member, by)
    if promoted:
        _secure(member)
    return promoted


@transaction.atomic
def remove(member: Membership, by: User) -> None:
    """The account stays, and so does what it has handed in, in case it joins again."""
    _refuse_oneself(member, by)
    _hand_over(member, by)
    member.delete()


def _secure(member: Membership) -> None:
    """The account opens more than it did. Only a student's account can have been in an instructor's hands."""
    if member.user.role == User.Role.STUDENT:
        (credentials.revoke_secrets if member.is_staff else credentials.drop_links)(member.user)


def _refuse_oneself(member: Membership, by: User) -> None:
    if member.user == by and not by.is_admin:  # so that a course keeps an instructor
        raise InputError("Only another instructor can change your own place in the course.")


def _hand_over(member: Membership, heir: User) -> None:
    """The course's files count against the quota of someone who can delete them."""
    member.course.datasets.filter(owner=member.user).update(owner=heir)
    member.user.cases.filter(assignment__course=member.course).update(owner=heir)
