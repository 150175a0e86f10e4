"""What the views of every app share."""

from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest
from django_htmx.middleware import HtmxDetails

from webmapreduce.model.errors import InputError
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User

ROWS = 50


class Request(HttpRequest):
    """A request from someone who is logged in."""

    user: User
    htmx: HtmxDetails


def for_every_page(request: HttpRequest) -> dict[str, Any]:
    def invitations_waiting() -> int:
        return request.user.memberships.filter(accepted=False).count() if request.user.is_authenticated else 0

    return {"limits": site.settings().limits, "invitations_waiting": invitations_waiting}


def page_of(request: HttpRequest, rows: Any, size: int = ROWS, parameter: str = "page") -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get(parameter))


def id_in(request: HttpRequest, parameter: str) -> int:
    number = request.GET.get(parameter, "")
    if not number.isdecimal() or len(number) > 18:
        raise Http404
    return int(number)


def absolute(request: HttpRequest, path: str) -> str:
    return site.address() + path if site.settings().url else request.build_absolute_uri(path)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The form's values, or an InputError that names each field that is wrong."""
    if not form.is_valid():
        raise InputError(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data
