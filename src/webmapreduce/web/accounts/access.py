"""Who gets in."""

from datetime import timedelta

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import transaction

from webmapreduce.web import site
from webmapreduce.web.accounts.models import LoginFailure, User
from webmapreduce.web.rates import check_rate

# Failures count against a name, never against an address alone: a whole lab may share one.
FROM_ONE_ADDRESS = 5, timedelta(minutes=5)
FROM_ANYWHERE = 50, timedelta(hours=1)


def may_enter(user: User) -> bool:
    """With no sandbox, the site belongs to its first administrator alone."""
    if site.owner_mode() and user != User.objects.filter(role=User.Role.ADMIN).order_by("id").first():
        return False
    return user.is_active


class Backend(ModelBackend):
    def user_can_authenticate(self, user: AbstractBaseUser | AnonymousUser | None) -> bool:
        return isinstance(user, User) and may_enter(user)


@transaction.atomic
def count_login(username: str, address: str) -> None:
    """Count a try as a failure before the password is checked, so that parallel guesses gain nothing."""
    failures = LoginFailure.objects.filter(username=username)
    for counted, (most, period) in ((failures.filter(address=address), FROM_ONE_ADDRESS), (failures, FROM_ANYWHERE)):
        check_rate(counted.order_by("-time").values_list("time", flat=True), most, period, "Too many failed logins.")
    LoginFailure.objects.create(username=username, address=address)


def forgive(username: str) -> None:
    LoginFailure.objects.filter(username=username).delete()
