"""These tests use a site in their own process. It has no worker: `work()` runs what is queued."""

import dataclasses

import pytest
from django.conf import settings

from tests.support import need
from tests.web.people import Person
from webmapreduce.web import site
from webmapreduce.web.jobs.models import Job


@pytest.fixture(autouse=True)
def _tidy_site(monkeypatch):
    need(not site.owner_mode(), "a kernel with Landlock")
    monkeypatch.setattr(settings, "PASSWORD_HASHERS", ["django.contrib.auth.hashers.MD5PasswordHasher"])
    yield
    Job.objects.filter(state__in=Job.ACTIVE).update(state=Job.State.KILLED)
    assert list(site.settings().data.glob("scratch/*")) == []


@pytest.fixture
def ann():
    return Person()


@pytest.fixture
def bob():
    return Person()


@pytest.fixture
def admin():
    return Person("admin")


@pytest.fixture
def limit(monkeypatch):
    def set_limits(**changes):
        limits = dataclasses.replace(settings.WMR.limits, **changes)
        monkeypatch.setattr(settings, "WMR", dataclasses.replace(settings.WMR, limits=limits))

    return set_limits
