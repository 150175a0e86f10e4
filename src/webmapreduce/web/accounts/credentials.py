"""Make accounts, and the secrets that lead into them. Links and tokens are stored only as digests."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from webmapreduce.model.errors import InputError, LimitError
from webmapreduce.sandbox.client import NO_SANDBOX
from webmapreduce.web import site
from webmapreduce.web.accounts.access import may_enter
from webmapreduce.web.accounts.models import Link, RegistrationKey, Token, User

LINK_LIFE = timedelta(days=7)
MOST_TOKENS = 100
KEY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another on a projector


@transaction.atomic
def add_users(names: Sequence[str], role: str, *, from_ldap: bool = False) -> list[User]:
    """All of them, or none. They have no password until they follow a link, or ever if the directory has it."""
    if from_ldap and not site.settings().ldap_url:
        raise InputError("This site has no directory. Set ldap_url first.")
    users, problems = [], []
    for name in names:
        user = User(username=name.lower(), role=role, from_ldap=from_ldap)
        user.set_unusable_password()
        try:
            user.full_clean()
        except ValidationError as error:
            problems.append(f"{name}: {error.messages[0]}")
            continue
        user.save()
        if not may_enter(user):
            raise InputError(f"{NO_SANDBOX} There can be one account, an administrator's.")
        users.append(user)
    if problems:
        raise InputError("\n".join(["Nobody was added.", *problems]))
    return users


def user_named(name: str) -> User:
    if not (user := User.objects.filter(username=name.lower()).first()):
        raise InputError(f"There is no user named {name}.")
    return user


@transaction.atomic
def new_link(user: User | None) -> str:
    """The link's path. Any earlier link for the same user stops working."""
    if user and user.from_ldap:
        raise InputError(f"{user} logs in with the directory's password, which cannot be set here.")
    secret = secrets.token_urlsafe(24)
    Link.objects.filter(user=user).delete()
    Link.objects.create(digest=_digest(secret), user=user, expires=timezone.now() + LINK_LIFE)
    return reverse("welcome", args=[secret])


def drop_links(user: User) -> None:
    """When an account gains anything. A link that an instructor has kept must not open more than it did."""
    Link.objects.filter(user=user).delete()


def revoke_secrets(user: User) -> None:
    """On a promotion or a new password: whoever was in the account before may have made a token."""
    drop_links(user)
    user.tokens.all().delete()


@transaction.atomic
def secure_promotion(user: User, *, forget_password: bool) -> bool:
    """Whether they now need a new link. Forgetting the password also ends each of their logins."""
    had_link = Link.objects.filter(user=user).exists()
    revoke_secrets(user)
    if user.from_ldap:
        return False
    if forget_password:
        user.set_unusable_password()
        user.save(update_fields=["password"])
    return had_link or not user.has_usable_password()


def find_link(secret: str) -> Link | None:
    link = Link.objects.filter(digest=_digest(secret), expires__gt=timezone.now()).first()
    return link if link and (may_enter(link.user) if link.user else needs_administrator()) else None


def needs_administrator() -> bool:
    return not User.objects.filter(role=User.Role.ADMIN).exists()


def new_token(user: User, label: str) -> str:
    if user.tokens.count() >= MOST_TOKENS:
        raise LimitError(f"{user} has {MOST_TOKENS} tokens, which is the limit. Revoke one first.")
    secret = "wmr_" + secrets.token_urlsafe(30)
    Token.objects.create(digest=_digest(secret), user=user, label=label)
    return secret


def user_of_token(secret: str) -> User | None:
    user = User.objects.filter(tokens__digest=_digest(secret)).first()
    return user if user and may_enter(user) else None


def new_code() -> str:
    return tidy_code("".join(secrets.choice(KEY_LETTERS) for _ in range(12)))


def tidy_code(typed: str) -> str:
    letters = "".join(filter(str.isalnum, typed.lower()))
    return "-".join((letters[:4], letters[4:8], letters[8:]))


def new_key(label: str, days: int) -> RegistrationKey:
    return RegistrationKey.objects.create(code=new_code(), label=label, expires=timezone.now() + timedelta(days=days))


def key_is_valid(typed: str) -> bool:
    keys = RegistrationKey.objects.filter(code=tidy_code(typed), expires__gt=timezone.now())
    return not site.owner_mode() and keys.exists()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
