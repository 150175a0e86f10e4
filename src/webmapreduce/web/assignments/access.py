"""Who may see an assignment, a piece of work, or the gallery entry behind an assignment."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from webmapreduce.web.accounts.models import User
from webmapreduce.web.assignments.models import Assignment, Work
from webmapreduce.web.courses.access import Needs, member_for
from webmapreduce.web.courses.models import Membership


def assignment_for(user: User, assignment_id: int, needs: Needs = Needs.MEMBER) -> tuple[Membership, Assignment]:
    assignment = get_object_or_404(Assignment, id=assignment_id)
    return member_for(user, assignment.course_id, needs), assignment


def work_for(user: User, work_id: int, needs: Needs = Needs.MEMBER) -> tuple[Membership, Work]:
    work = get_object_or_404(Work, id=work_id)
    me = member_for(user, work.assignment.course_id, needs)
    if work.owner_id != user.id and not me.is_staff:
        raise Http404
    return me, work


def withheld_examples(user: User) -> set[str]:
    """The gallery entries that are, or were, solutions in a course that has this user as a student or invites them."""
    if user.is_admin:
        return set()
    studied = user.memberships.filter(role=Membership.Role.STUDENT).values("course")
    return set(" ".join(Assignment.objects.filter(course__in=studied).values_list("examples", flat=True)).split())
