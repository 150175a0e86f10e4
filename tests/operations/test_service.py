"""The guide's systemd unit, and what a start refuses."""

import configparser
import contextlib
import dataclasses
import shlex
import sqlite3
import subprocess
import sys
from subprocess import PIPE

import pytest

from tests.live import Api, LiveSite
from tests.operations.servers import free_port, from_the_guide, listening, program
from tests.support import ENDLESS_MAPPER, WMR, eventually, harnesses_under
from webmapreduce.model.errors import InputError
from webmapreduce.web import site
from webmapreduce.web.checks import check_settings

LDAP = {"ldap_url": "ldap://localhost", "ldap_base": "dc=test"}


def test_the_unit_is_valid_and_its_command_stops_cleanly(tmp_path):
    port, live = free_port(), LiveSite(tmp_path, task_slots=1)
    unit = from_the_guide("ini").replace("/opt/webmapreduce/.venv/bin/wmr", WMR).replace("8000", str(port))
    (tmp_path / "webmapreduce.service").write_text(unit)
    verified = subprocess.run([program("systemd-analyze"), "verify", tmp_path / "webmapreduce.service"], stderr=PIPE)
    assert (verified.returncode, b"webmapreduce.service" in verified.stderr) == (0, False), verified.stderr

    parser = configparser.ConfigParser()
    parser.read_string(unit)
    live.url = f"http://127.0.0.1:{port}"
    command = shlex.split(parser["Service"]["ExecStart"])
    with subprocess.Popen(command, env=live.env, stdout=PIPE, stderr=PIPE, text=True) as live.process:
        try:
            eventually(lambda: listening(port) and Api(live.url).get("/health").ok)
            live.api("ann").submit(mapper=ENDLESS_MAPPER)
            eventually(lambda: harnesses_under(live.process.pid))
            Api(live.url).get("/login", headers={"Host": "elsewhere.test"})
        finally:
            live.stop()
        printed, logged = live.process.communicate()
    assert live.process.returncode == 0
    assert ("running at" in printed, "ERROR" in printed, "ERROR Invalid HTTP_HOST" in logged) == (True, False, True)
    with contextlib.closing(sqlite3.connect(live.data / "site.sqlite3")) as database:
        assert database.execute("SELECT state, crashes FROM jobs_job").fetchall() == [("queued", 0)]


def test_a_newer_database_and_an_unfinished_restore_are_left_alone(tmp_path):
    live = LiveSite(tmp_path)
    live.wmr("user", "list")
    assert list(live.data.glob("site.sqlite3.*")) == []  # a new site has nothing to copy
    with contextlib.closing(sqlite3.connect(live.data / "site.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('jobs', '9999', '2030-01-01')")
    assert "newer version" in live.wmr("user", "list", check=False)
    (live.data / site.UNFINISHED).touch()
    assert "cut short" in live.wmr("user", "list", check=False)


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"url": "school.test"}, "must start with http"),
        ({"url": "https://me:w0rd@school.test"}, "no query, user or password"),
        ({"url": "https://school.test/a/../b"}, "Its path"),
        ({"database": "postgresql://me:12/w0rd@localhost/wmr"}, "percent signs"),
        ({"database": "postgresql://me:w0rd@localhost"}, "HOST/NAME"),
        (LDAP | {"ldap_url": "ldap://localhost/ ldap://w0rd.test"}, "one server"),
        (LDAP | {"ldap_base": ""}, "needs ldap_base"),
        (LDAP | {"ldap_filter": "(uid=ann)"}, "must hold %(user)s"),
        (LDAP | {"ldap_bind_password": "w0rd"}, "Set both"),
    ],
)
def test_a_setting_that_cannot_work_is_named_and_not_repeated(changes, says):
    with pytest.raises(InputError) as refusal:
        check_settings(dataclasses.replace(site.settings(), **changes))
    assert (says in str(refusal.value), "w0rd" in str(refusal.value)) == (True, False)


@pytest.mark.parametrize(
    ("module", "changes", "extra"),
    [("psycopg", {"database": "postgresql:///wmr"}, "postgresql"), ("django_auth_ldap", LDAP, "ldap")],
)
def test_a_missing_extra_is_named(monkeypatch, module, changes, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=f"needs the extra {extra}, which is not installed"):
        check_settings(dataclasses.replace(site.settings(), **changes))
