"""A site under a sub-path, behind a real nginx that has the guide's configuration."""

import contextlib
import functools
import re
import sqlite3
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from requests.adapters import HTTPAdapter

from tests.browser.conftest import browser  # noqa: F401
from tests.browser.visitor import Visitor, file
from tests.live import Api, LiveSite
from tests.operations.servers import Nginx, free_port
from tests.support import COUNT_MAPPER
from webmapreduce.web.proxy import as_the_browser_sent


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    port = free_port()
    public = f"https://127.0.0.1:{port}/wmr"
    with LiveSite(tmp_path_factory.mktemp("site"), url=public) as site, Nginx(port, site.port) as nginx:
        site.direct, site.url, site.certificate = site.url, public, str(nginx.certificate)
        yield site


def client(live, token=None, address="127.0.0.1"):
    session, adapter = Api(live.url, token), HTTPAdapter()
    adapter.init_poolmanager(1, 1, source_address=(address, 0))
    session.mount("https://", adapter)
    session.verify = live.certificate
    return session


def test_a_browser_does_everything_under_the_prefix(live, browser):  # noqa: F811
    trusting = SimpleNamespace(new_context=functools.partial(browser.new_context, ignore_https_errors=True))
    user = Visitor(trusting, live)  # to whom a request outside the prefix is a fault
    page, failed = user.page, []
    user.context.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    page.goto(live.setup_link())
    user.fill("Username", "teacher")
    user.choose_password("Create account")
    user.press("Log out")
    page.goto(f"{live.url}/datasets")
    user.log_in("teacher")
    expect(page).to_have_url(f"{live.url}/datasets")
    cookies = {each["name"]: (each["secure"], each["path"]) for each in user.context.cookies()}
    assert cookies == {"wmr_session": (True, "/wmr"), "wmr_csrf": (True, "/wmr")}

    page.goto(live.url)
    user.write("mapper", COUNT_MAPPER)
    expect(user.editor("mapper").locator(".ace_keyword").first).to_be_visible()  # its mode is a file of its own
    user.type_input("up down up")
    user.test()
    assert user.column("Reducer output") == ["down 1", "up 2"]
    user.input("Upload").locator("input[type=file]").first.set_input_files(file("big.txt", b"left right\n" * 200_000))
    user.submit()
    assert user.output() == ["left 200000", "right 200000"]
    with page.expect_download() as started:
        page.get_by_role("link", name="TSV").click()
    assert Path(started.value.path()).read_bytes() == b"left\t200000\nright\t200000\n"

    page.goto(f"{live.url}/admin/users")
    user.fill("Usernames", "newcomer")
    user.press("Add users")
    link = re.search(rf"{live.url}(/welcome/[\w-]+)", page.content())[1]
    assert "Choose a password for newcomer" in client(live).get(link).text
    assert (user.faults, failed) == ([], [])


def test_every_link_of_every_page_stays_under_the_prefix(live):
    session = client(live)
    job = client(live, live.api("walker", "admin").headers["Authorization"].split()[1]).submit(wait=60, test=True)
    live.choose_password("walker", session)
    seen, waiting = set(), {"/", f"/jobs/{job['id']}"}
    while waiting:
        seen.add(path := waiting.pop())
        response = session.get(path)
        assert (response.url.startswith(live.url), response.status_code in (200, 405)) == (True, True), path
        if "html" in response.headers["Content-Type"]:
            found = re.findall(r'(?:href|src|action|hx-get|hx-post)="(/[^"?#]*)', response.text)
            assert [each for each in found if not each.startswith("/wmr/")] == [], path
            waiting |= {each.removeprefix("/wmr") for each in found} - seen
    assert {"/admin/users", "/api/docs", "/static/wmr/site.css"} <= seen


def test_the_api_and_redirects(live):
    assert live.wmr("user", "add", "scripter").startswith(f"scripter\t{live.url}/welcome/")
    api = client(live, live.wmr("user", "token", "scripter"))
    uploaded = api.post("/api/datasets", files={"files": ("a.txt", b"x y x\n")}).json()
    assert api.output(api.submit(wait=60, input_text=None, input_paths=[uploaded["path"]])) == "x\t2\ny\t1\n"
    assert "/wmr/api/jobs" in api.get("/api/openapi.json").json()["paths"]
    assert api.get("/jobs", allow_redirects=False).headers["Location"] == "/wmr/login?next=/wmr/jobs"
    assert api.post("/account", allow_redirects=False).headers["Location"] == "/wmr/login?next=/wmr/"
    assert Api(live.direct).get("/health").ok  # as a proxy that takes the prefix off would ask


def test_the_throttle_sees_each_client_and_not_what_it_claims(live):
    for number in range(6):
        guesser = client(live, address="127.0.0.7")
        guesser.headers["X-Forwarded-For"] = f"127.0.1.{number}"
        assert ("Too many failed logins" in live.log_in("guessed", "wrong", guesser).text) == (number == 5)
    assert "do not match" in live.log_in("guessed", "wrong", client(live, address="127.0.0.8")).text
    with contextlib.closing(sqlite3.connect(live.data / "site.sqlite3")) as database:
        counted = database.execute("SELECT DISTINCT address FROM accounts_loginfailure ORDER BY 1").fetchall()
    assert counted == [("127.0.0.7",), ("127.0.0.8",)]


@pytest.mark.parametrize(
    ("peer", "header", "seen"),
    [
        ("192.0.2.1", "192.0.2.9", "192.0.2.1"),
        ("::1", "192.0.2.8, 192.0.2.9", "192.0.2.9"),
        ("::ffff:127.0.0.1", "2001:db8::1", "2001:db8::1"),
        ("127.0.0.1", "nonsense", "127.0.0.1"),
    ],
)
def test_only_a_proxy_on_loopback_is_believed(peer, header, seen):
    request = {"PATH_INFO": "/wmr-other", "REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": header}
    request = as_the_browser_sent(request, "https://school.test/wmr/")
    assert (request["REMOTE_ADDR"], request["PATH_INFO"]) == (seen, "/wmr-other")
