"""Real Chromium on a real site. Any script error, breach of the content policy or outside request fails a test."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.live import LiveSite
from tests.support import need
from webmapreduce.sandbox.kernel import landlock_abi

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    need(landlock_abi(), "a kernel with Landlock")
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = need(next(found, None), "Chromium on the PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with LiveSite(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def visit(browser):
    visitors = []

    def new_visitor(site):
        visitors.append(Visitor(browser, site))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def student(visit, live):
    return visit(live).join(f"s{os.urandom(4).hex()}", "student")


@pytest.fixture
def admin(visit, live):
    return visit(live).join(f"a{os.urandom(4).hex()}", "admin")
