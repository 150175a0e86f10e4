"""Who gets in."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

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
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        """A local account's name is never put to the directory, so nobody there can take the account over."""
        name = (username or "").lower()
        if site.settings().ldap_url and not User.objects.filter(username=name, from_ldap=False).exists():
            return _from_directory(name, password or "")
        return super().authenticate(request, username, password)

    def user_can_authenticate(self, user: AbstractBaseUser | AnonymousUser | None) -> bool:
        return isinstance(user, User) and may_enter(user)


def _from_directory(name: str, password: str) -> User | None:
    """A first login makes a student."""
    from webmapreduce.web.accounts import directory

    newcomer = User(username=name, from_ldap=True)
    newcomer.set_unusable_password()
    try:
        newcomer.clean_fields()  # a directory takes many spellings of a name, each of which would be an account
    except ValidationError:
        return None
    if not may_enter(User.objects.filter(username=name).first() or newcomer) or not directory.accepts(name, password):
        return None
    with transaction.atomic():
        user = User.objects.filter(username=name).first() or newcomer
        if user is newcomer:
            user.save()
    return user if user.from_ldap else None  # a local account may have taken the name meanwhile


@transaction.atomic
def count_login(username: str, address: str) -> LoginFailure:
    """Count a try as a failure before the password is checked, so that parallel guesses gain nothing."""
    failures = LoginFailure.objects.filter(username=username)
    for counted, (most, period) in ((failures.filter(address=address), FROM_ONE_ADDRESS), (failures, FROM_ANYWHERE)):
        check_rate(counted.order_by("-time").values_list("time", flat=True), most, period, "Too many failed logins.")
    return LoginFailure.objects.create(username=username, address=address)


def forgive(username: str) -> None:
    LoginFailure.objects.filter(username=username).delete()
