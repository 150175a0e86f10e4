"""A course's people: its code, its roster, roles and passwords."""

from collections.abc import Sequence
from dataclasses import astuple

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from webmapreduce.model.errors import InputError
from webmapreduce.model.units import plural
from webmapreduce.web import site
from webmapreduce.web.accounts import credentials
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses import enrolment, forms, resets
from webmapreduce.web.courses.access import Needs, member_for
from webmapreduce.web.courses.models import Course, Membership
from webmapreduce.web.courses.roster import Person, read_roster
from webmapreduce.web.datasets.uploads import uploads_in
from webmapreduce.web.pages import Request, absolute, cleaned


def people(request: Request, course_id: int, form: forms.AddPeopleForm | None = None) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.STAFF)
    everyone = me.course.memberships.select_related("user").order_by("role", "user__username")
    context = {
        "me": me,
        "course": me.course,
        "members": everyone.filter(accepted=True),
        "invited": everyone.filter(accepted=False),
        "newcomers": resets.newcomers(me.course).count(),
        "form": form or forms.AddPeopleForm(),
        "sign_up": absolute(request, reverse("sign_up")),
        "has_directory": bool(site.settings().ldap_url),
    }
    return render(request, "courses/people.html", context)


@require_POST
def code(request: Request, course_id: int) -> HttpResponse:
    member_for(request.user, course_id, Needs.INSTRUCTOR)
    Course.objects.filter(id=course_id).update(code="" if "close" in request.POST else credentials.new_code())
    return redirect("people", course_id)


@require_POST
def add(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.INSTRUCTOR)
    form = forms.AddPeopleForm(request.POST)
    if form.is_valid():
        given = form.cleaned_data
        try:
            named = [Person(name.lower()) for name in given["names"]]
            return _added(request, me, enrolment.add(me.course, named, given["role"], from_ldap=form.from_directory))
        except InputError as error:
            form.add_error("names", str(error))
    return people(request, course_id, form)


@require_POST
def preview_roster(request: Request, course_id: int) -> HttpResponse:
    """Nothing is stored. The page itself carries each row to the next step."""
    me = member_for(request.user, course_id, Needs.INSTRUCTOR)
    upload, options = uploads_in(request)[0], request.POST
    with upload.path.open("rb") as file:
        roster = read_roster(file, upload.name, options.get("encoding") or "utf-8", drop_domain="short" in options)
    known = User.objects.in_bulk([person.username for person in roster.people], field_name="username")
    accepted = dict(me.course.memberships.values_list("user__username", "accepted"))

    def fate(name: str) -> str:
        if name in accepted:
            return "In the course already" if accepted[name] else "Invited already"
        return "Has an account: will be invited" if name in known else "New account"

    rows = [(x, fate(x.username), signing.Signer(salt="roster").sign_object(astuple(x))) for x in roster.people]
    context = {"me": me, "course": me.course, "roster": roster, "rows": rows, "file": upload.name}
    return render(request, "courses/roster.html", context | {"from_ldap": "from_ldap" in options})


@require_POST
def import_roster(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.INSTRUCTOR)
    try:
        chosen = [Person(*signing.Signer(salt="roster").unsign_object(row)) for row in request.POST.getlist("person")]
    except signing.BadSignature as error:
        raise InputError("The form was not understood. Choose the roster again.") from error
    added = enrolment.add(me.course, chosen, Membership.Role.STUDENT, from_ldap="from_ldap" in request.POST)
    return _added(request, me, added)


def _added(request: Request, me: Membership, added: enrolment.Added) -> HttpResponse:
    made = f"Made {plural(len(added.created), 'account')}."
    sent = f"Sent {plural(len(added.invited), 'invitation')}. An invitation waits on its person's Courses page."
    words = [made] * bool(added.created) + [sent] * bool(added.invited)
    messages.success(request, " ".join(words) or "There was nobody new to add.")
    return _links(request, me, [member for member in added.created if not member.user.from_ldap])


def _links(request: Request, me: Membership, members: Sequence[Membership]) -> HttpResponse:
    if not members:
        return redirect("people", me.course.id)
    with transaction.atomic():
        links = [(member, absolute(request, credentials.new_link(member.user))) for member in members]
    context = {"me": me, "course": me.course, "links": links, "days": credentials.LINK_LIFE.days}
    return render(request, "courses/links.html", context)


@require_POST
def new_links(request: Request, course_id: int) -> HttpResponse:
    me = member_for(request.user, course_id, Needs.INSTRUCTOR)
    return _links(request, me, list(resets.newcomers(me.course)))


def _member(request: Request, course_id: int, member_id: int) -> tuple[Membership, Membership]:
    me = member_for(request.user, course_id, Needs.INSTRUCTOR)
    return me, get_object_or_404(me.course.memberships, id=member_id)


def person(request: Request, course_id: int, member_id: int) -> HttpResponse:
    me, member = _member(request, course_id, member_id)
    if request.method == "POST":
        promoted = enrolment.change_role(member, cleaned(forms.RoleForm(request.POST))["role"], request.user)
        messages.success(request, f"Saved the role of {member}.")
        return _links(request, me, list(resets.newcomers(me.course).filter(id=member.id)) if promoted else [])
    context = {"me": me, "course": me.course, "member": member, "form": forms.RoleForm(initial={"role": member.role})}
    return render(request, "courses/person.html", context | {"refusal": resets.refusal(member)})


@require_POST
def reset(request: Request, course_id: int, member_id: int) -> HttpResponse:
    me, member = _member(request, course_id, member_id)
    if refusal := resets.refusal(member):
        raise InputError(refusal)
    return _links(request, me, [member])


@require_POST
def remove(request: Request, course_id: int, member_id: int) -> HttpResponse:
    _, member = _member(request, course_id, member_id)
    enrolment.remove(member, request.user)
    messages.success(request, f"{member} is no longer {'in' if member.accepted else 'invited to'} the course.")
    return redirect("people", course_id)
