"""A private `wmr serve` on loopback, and a light client for it."""

import contextlib
import http.client
import http.cookies
import json
import re
import subprocess
import time
import urllib.parse
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.measure import CORES, WMR, Failed, call, private_environment
from bench.options import Bench
from bench.table import progress

HOST = "127.0.0.1"
PASSWORD = "seven-quiet-herons"
START_SECONDS, ANSWER_SECONDS, KEEP_ALIVE_SECONDS = 300, 150, 2


class ServerError(Failed):
    """An answer of 500 or more, or none."""


class Client:
    """One user's requests, with their token and cookies. `requests` would take much of a core under a full lab."""

    def __init__(self, port: int, token: str = "", cookies: dict[str, str] | None = None) -> None:
        self.port, self.token, self.cookies = port, token, cookies or {}
        self._connection, self._used = http.client.HTTPConnection(HOST, port, timeout=ANSWER_SECONDS), 0.0

    def another_tab(self) -> "Client":
        return Client(self.port, self.token, self.cookies)

    def close(self) -> None:
        self._connection.close()

    def get(self, path: str, **headers: str) -> str:
        return self._request("GET", path, None, headers)

    def post_json(self, path: str, **fields: object) -> dict[str, Any]:
        return dict(json.loads(self._request("POST", path, json.dumps(fields), {"Content-Type": "application/json"})))

    def post_form(self, path: str, **fields: str) -> str:
        headers = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": self.cookies["wmr_csrf"]}
        return self._request("POST", path, urllib.parse.urlencode(fields), headers)

    def poll(self, path: str) -> str:
        """As htmx does."""
        return self.get(path, **{"HX-Request": "true"})

    def _request(self, method: str, path: str, body: str | None, headers: dict[str, str]) -> str:
        if path.startswith("/api/"):
            headers = headers | {"Authorization": f"Bearer {self.token}"}
        else:
            headers = headers | {"Cookie": "; ".join(map("=".join, self.cookies.items()))}
        if time.monotonic() - self._used > KEEP_ALIVE_SECONDS:  # the server may have dropped it
            self.close()
        try:
            self._connection.request(method, path, body and body.encode(), headers)
            response = self._connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise ServerError(f"{method} {path}: {error!r}") from error
        self._used = time.monotonic()
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: each.coded_value for name, each in http.cookies.SimpleCookie(header).items()}
        if response.status >= 400:
            raise (ServerError if response.status >= 500 else Failed)(f"{method} {path}: {response.status} {text:.200}")
        return text


@dataclass(frozen=True)
class Site:
    port: int
    env: dict[str, str]

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def wmr(self, *arguments: str | Path) -> str:
        return call([WMR, *arguments], self.env).strip()

    def users(self, names: Sequence[str], log_in: bool = False) -> list[Client]:
        links = [line.split()[1].removeprefix(self.url) for line in self.wmr("user", "add", *names).splitlines()]
        clients = [Client(self.port, token) for token in self.wmr("user", "token", *names).split()]
        if log_in:
            with ThreadPoolExecutor(CORES) as pool:
                list(pool.map(_choose_password, clients, links))
        return clients


def _choose_password(client: Client, link: str) -> None:
    client.get(link)
    client.post_form(link, new_password1=PASSWORD, new_password2=PASSWORD)
    client.close()


@contextlib.contextmanager
def serving(bench: Bench) -> Iterator[Site]:
    """A new site with default settings. Only its cache is kept, so that each harness is prepared once."""
    with bench.scratch() as scratch, (scratch / "log").open("w") as log:
        env = private_environment(scratch / "data") | {"WMR_CACHE": str(bench.folder / "cache")}
        progress("Starting a site")
        with subprocess.Popen([WMR, "serve", "--host", HOST, "--port", "0"], env=env, stdout=log, stderr=log) as server:
            try:
                yield Site(_port_when_ready(psutil.Process(server.pid), scratch / "log"), env)
            finally:
                server.terminate()


def _port_when_ready(server: psutil.Process, log: Path) -> int:
    """Healthy is not enough: the worker goes on to test each language, which would slow what is timed."""
    deadline, before = time.monotonic() + START_SECONDS, 0.0
    while time.monotonic() < deadline and server.status() != psutil.STATUS_ZOMBIE:
        time.sleep(1)
        with contextlib.suppress(psutil.NoSuchProcess, ServerError):
            spent = sum(sum(each.cpu_times()[:4]) for each in [server, *server.children(recursive=True)])
            quiet, before = abs(spent - before) < 0.05, spent
            if quiet and (found := re.search(rf"http://{HOST}:(\d+)\n", log.read_text())):
                with contextlib.closing(Client(int(found[1]))) as client:
                    client.get("/health")
                return int(found[1])
    raise Failed(f"The site did not start:\n{log.read_text()}")


def edited(source: Path) -> str:
    """A Python program that no cache has seen."""
    return f"{source.read_text()}# {time.time_ns()}\n"
