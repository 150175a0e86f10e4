"""Signing up, logging in, links, tokens and the administrator's pages."""

import re
from datetime import timedelta

from django.utils import timezone

from tests.live import PASSWORD
from tests.web.people import body, stranger, words
from webmapreduce.web.accounts import credentials
from webmapreduce.web.accounts.models import Link, LoginFailure, User

TWICE = {"password1": PASSWORD, "password2": PASSWORD}
NEW_TWICE = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def log_in(name, password=PASSWORD, address="127.0.0.1"):
    return stranger().post("/login", {"username": name, "password": password}, REMOTE_ADDR=address)


def with_password(person):
    person.user.set_password(PASSWORD)
    person.user.save()
    person.web.force_login(person.user)
    return str(person.user)


def test_sign_up_needs_a_key_that_has_not_expired(ann):
    key, old = credentials.new_key("lab", 1), credentials.new_key("last year", -1)
    for code in ("", "abcd-efgh-jkmn", old.code):
        refused = stranger().post("/signup", {"key": code, "username": ann.user, **TWICE})
        assert refused.status_code == 200
        assert "already exists" not in words(refused)
    typed = f" {key.code.upper().replace('-', ' ')} "
    for name, says in ((str(ann.user).upper(), "already exists"), ("../x", "Use letters")):
        assert says in words(stranger().post("/signup", {"key": typed, "username": name, **TWICE}))
    assert stranger().post("/signup", {"key": typed, "username": f"New{ann.user}", "role": "admin", **TWICE}).url == "/"
    assert User.objects.get(username=f"new{ann.user}").role == "student"
    assert log_in(f"NEW{ann.user}").status_code == 302


def test_a_reset_link_works_once_and_ends_other_logins(ann, admin):
    page = admin.web.post(f"/admin/users/{ann.user.id}/reset")
    link = re.search(r"/welcome/[\w-]+", body(page).decode())[0]
    assert "too common" in words(stranger().post(link, {"new_password1": "password", "new_password2": "password"}))
    assert stranger().post(link, NEW_TWICE).url == "/"
    assert stranger().post(link, NEW_TWICE).status_code == 404
    assert log_in(ann.user).status_code == 302
    assert ann.web.get("/jobs").url.startswith("/login") and ann.api.get("/api/jobs").status_code == 401


def test_a_token_made_before_the_first_login_outlasts_it(ann):
    User.objects.filter(id=ann.user.id).update(last_login=None)
    assert stranger().post(credentials.new_link(ann.user), NEW_TWICE).url == "/"
    assert ann.api.get("/api/jobs").status_code == 200


def test_a_promotion_revokes_tokens_and_leaves_a_password_that_no_instructor_could_set(ann, admin):
    name = with_password(ann)
    admin.says(f"/admin/users/{ann.user.id}", role="student", is_active="on", storage_mib=5)
    assert ann.api.get("/api/jobs").status_code == 200
    assert "/welcome/" not in admin.says(f"/admin/users/{ann.user.id}", role="instructor", is_active="on")
    assert (ann.api.get("/api/jobs").status_code, log_in(name).status_code) == (401, 302)


def test_a_link_expires_and_no_second_administrator_is_set_up(ann, admin):
    link = credentials.new_link(ann.user)
    Link.objects.filter(user=ann.user).update(expires=timezone.now())
    assert stranger().get(link).status_code == stranger().get(credentials.new_link(None)).status_code == 404


def test_changing_a_password(ann):
    name, other = with_password(ann), {"new_password1": "six-tall-herons", "new_password2": "six-tall-herons"}
    assert ann.web.post("/account", {"old_password": "wrong", **other}).status_code == 200
    assert ann.web.post("/account", {"old_password": PASSWORD, **other}).status_code == 302
    assert (log_in(name).status_code, log_in(name, "six-tall-herons").status_code) == (200, 302)
    assert ann.web.get("/jobs").status_code == 200


def test_throttling_blocks_one_name_at_one_address_and_not_the_lab(ann, bob):
    guessed, neighbour = with_password(ann), with_password(bob)
    for number in range(60):
        log_in(f"typo{number}", "wrong")
    for _ in range(5):
        assert "do not match" in words(log_in(guessed.upper(), "wrong"))
    assert "Try again in 5 minutes" in words(log_in(guessed))
    assert log_in(neighbour).status_code == 302
    LoginFailure.objects.update(time=timezone.now() - timedelta(minutes=5))
    assert log_in(guessed).status_code == 302


def test_guesses_from_many_addresses_are_throttled_too(ann):
    name = with_password(ann)
    for number in range(50):
        log_in(name, "wrong", f"127.0.1.{number}")
    assert "Too many failed logins" in words(log_in(name, address="127.0.2.1"))


def test_a_token_is_shown_once_and_can_be_revoked(ann):
    secret = re.search(r"wmr_[\w-]+", body(ann.web.post("/account/tokens", {"label": "notebook"})).decode())[0]
    script = stranger(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/jobs").status_code == 200
    assert secret not in words(ann.web.get("/account")) + str(list(ann.user.tokens.values()))
    ann.web.post(f"/account/tokens/{ann.user.tokens.get(label='notebook').id}/revoke")
    assert script.get("/api/jobs").status_code == 401


def test_an_administrator_sets_a_quota_and_locks_an_account_but_not_their_own(ann, admin):
    admin.web.post(f"/admin/users/{ann.user.id}", {"role": "student", "storage_mib": 1, "is_active": "on"})
    assert ann.try_upload({"a.txt": b"x" * 2_000_000}).status_code == 429
    for person in (ann, admin):
        admin.web.post(f"/admin/users/{person.user.id}", {"role": "student"})
    assert (ann.api.get("/api/jobs").status_code, ann.web.get("/jobs").status_code) == (401, 302)
    assert admin.web.get("/admin/").status_code == 200


def test_adding_users_is_all_or_nothing(ann, admin):
    page = admin.web.post("/admin/users", {"names": f"x{ann.user}, {ann.user}", "role": "student"})
    assert "already exists" in words(page)
    assert not User.objects.filter(username=f"x{ann.user}").exists()
