"""Logging in against a real slapd."""

import dataclasses
import importlib.util
import os
import socket

import pytest
from django.conf import settings

from tests.live import PASSWORD, LiveSite
from tests.operations.servers import BASE, READER, READER_PASSWORD, Slapd, certificate, free_port
from tests.support import need
from tests.web.people import Person, stranger, words
from webmapreduce.web import site
from webmapreduce.web.accounts import credentials
from webmapreduce.web.accounts.models import Link, LoginFailure, User

if HAS_EXTRA := importlib.util.find_spec("django_auth_ldap"):
    import ldap

    from webmapreduce.web.accounts import directory

THEIRS = "the-directorys-own"
NAMES = [f"d{os.urandom(5).hex()}" for _ in range(30)]
SEARCH = {"ldap_base": BASE, "ldap_bind_dn": READER, "ldap_bind_password": READER_PASSWORD}


@pytest.fixture(scope="module")
def slapd():
    need(HAS_EXTRA, "the extra ldap")
    with Slapd(dict.fromkeys(NAMES, THEIRS)) as server:
        yield server


@pytest.fixture(autouse=True)
def configure(slapd, monkeypatch):
    def change(**changes):
        monkeypatch.setattr(settings, "WMR", dataclasses.replace(settings.WMR, **changes))

    monkeypatch.setattr(settings, "PASSWORD_HASHERS", ["django.contrib.auth.hashers.MD5PasswordHasher"])
    change(ldap_url=slapd.url, **SEARCH)
    return change


@pytest.fixture
def name(slapd):
    """In the directory, and new to the site."""
    return NAMES.pop()


@pytest.fixture
def trust():
    before = ldap.get_option(ldap.OPT_X_TLS_CACERTFILE)
    yield lambda file: ldap.set_option(ldap.OPT_X_TLS_CACERTFILE, str(file))  # as LDAPTLS_CACERT does
    ldap.set_option(ldap.OPT_X_TLS_CACERTFILE, before or "")


def log_in(name, password=THEIRS, client=None):
    """Nothing, or what the page says instead."""
    response = (client or stranger()).post("/login", {"username": name, "password": password})
    return "" if response.status_code == 302 else words(response)


def local(name, role):
    (user,) = credentials.add_users([name], role)
    user.set_password(PASSWORD)
    user.save()


def test_a_first_login_makes_a_student_who_has_no_password_here(name):
    assert "do not match" in log_in(name, "wrong")
    assert not User.objects.filter(username=name).exists()
    browser = stranger()
    assert log_in(name.upper(), client=browser) == log_in(name) == ""
    user = User.objects.get(username=name)
    assert (user.role, user.from_ldap, user.has_usable_password()) == ("student", True, False)
    change = {"old_password": THEIRS, "new_password1": PASSWORD, "new_password2": PASSWORD}
    assert "Change password" not in words(browser.post("/account", change))
    assert "cannot be set here" in words(Person("admin").web.post(f"/admin/users/{user.id}/reset", follow=True))
    assert not Link.objects.filter(user=user).exists()
    assert "do not match" in log_in(name, PASSWORD)


def test_a_local_account_is_never_taken_over(name, slapd):
    local(name, "admin")
    assert "do not match" in log_in(name)
    assert log_in(name, PASSWORD) == ""
    assert name not in slapd.printed()


def test_nor_is_one_that_is_made_while_the_directory_answers(name, monkeypatch):
    accepts = directory.accepts
    monkeypatch.setattr(directory, "accepts", lambda *given: local(name, "admin") or accepts(*given))
    assert "do not match" in log_in(name)


def test_an_account_made_beforehand_keeps_its_role_and_can_be_locked(name):
    credentials.add_users([name], "instructor", from_ldap=True)
    browser = stranger()
    assert log_in(name, client=browser) == ""
    assert "Instructor" in words(browser.get("/account"))
    User.objects.filter(username=name).update(is_active=False)
    assert "do not match" in log_in(name)
    assert browser.get("/account").status_code == 302


def test_owner_mode_lets_nobody_new_in(name, monkeypatch):
    monkeypatch.setattr(site, "owner_mode", lambda: True)
    assert "do not match" in log_in(name)
    assert not User.objects.filter(username=name).exists()


def test_guesses_are_throttled(name):
    for _ in range(5):
        log_in(name, "wrong")
    assert "Too many failed logins" in log_in(name)


def test_an_empty_password_or_a_pattern_gets_nobody_in(name):
    assert "required" in log_in(name, "")
    assert (directory.accepts(name, THEIRS), directory.accepts(name, "")) == (True, False)
    for pattern in (f"{name[:-1]}*", f"{name})(uid=*", f"\\64{name[1:]}"):
        assert not directory.accepts(pattern, THEIRS)
        assert "do not match" in log_in(pattern)
    assert "do not match" in log_in(f"{name}\N{SOFT HYPHEN}")


@pytest.mark.parametrize("fault", ["down", "silent", "silent with TLS", "wrong reader", "wrong base"])
def test_a_directory_that_fails_says_so_and_local_accounts_work(name, configure, monkeypatch, caplog, fault):
    monkeypatch.setattr(directory, "TIMEOUT_SECONDS", 1)
    local(f"l{name}", "student")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        faults = {
            "down": {"ldap_url": f"ldap://127.0.0.1:{free_port()}"},
            "silent": {"ldap_url": f"ldap://127.0.0.1:{silent.getsockname()[1]}"},
            "silent with TLS": {"ldap_url": f"ldaps://127.0.0.1:{silent.getsockname()[1]}"},
            "wrong reader": {"ldap_bind_password": "w0rd-mistyped"},
            "wrong base": {"ldap_base": "dc=elsewhere"},
        }
        configure(**faults[fault])
        assert "cannot be reached" in log_in(name)
        assert log_in(f"l{name}", PASSWORD) == ""
    assert not LoginFailure.objects.filter(username=name).exists()
    assert "Check the ldap settings" in caplog.text
    assert "w0rd" not in caplog.text
    assert THEIRS not in caplog.text


@pytest.mark.parametrize("how", ["ldaps", "StartTLS"])
def test_beyond_loopback_a_password_needs_tls_and_a_trusted_certificate(
    name, slapd, configure, trust, monkeypatch, tmp_path, how
):
    monkeypatch.setattr(directory, "is_loopback", lambda host: False)
    configure(ldap_url=slapd.tls_url if how == "ldaps" else slapd.url)
    trust(certificate(tmp_path, "stranger")[0])
    assert "cannot be reached" in log_in(name)
    assert name not in slapd.printed()
    trust(slapd.certificate)
    assert log_in(name) == ""
    with Slapd({name: THEIRS}, certified="127.0.0.9") as impostor:
        configure(ldap_url=impostor.tls_url if how == "ldaps" else impostor.url)
        trust(impostor.certificate)
        assert "cannot be reached" in log_in(name)


def test_a_served_site_logs_in_over_ldaps(name, slapd, tmp_path):
    live = LiveSite(tmp_path, ldap_url=slapd.tls_url, task_slots=1, **SEARCH)
    live.env["LDAPTLS_CACERT"] = str(slapd.certificate)
    with live:
        assert live.wmr("user", "add", name, "--ldap", "--role", "admin") == name
        assert live.log_in(name, THEIRS).url == f"{live.url}/"
        assert live.wmr("user", "list") == f"{name}\tadmin\tLDAP"
        assert "cannot be set here" in live.wmr("user", "reset", name, check=False)
