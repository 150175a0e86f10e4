"""A real `wmr serve`, with its own data folder, on a free port of loopback."""

import os
import re
import subprocess
import sys

import psutil
import requests

from tests.support import COUNT_MAPPER, COUNT_REDUCER, WMR, all_gone, eventually

PASSWORD = "two-lazy-otters"
LISTENING = r"(?:at|on) (http\S+:(\d+))\n"


class LiveSite:
    def __init__(self, folder, wrapper=(), **settings):
        self.folder, self.data, self.wrapper = folder, folder / "data", list(wrapper)
        self.env = {name: value for name, value in os.environ.items() if name != "WMR_DATABASE"}
        self.env |= {"WMR_DATA": str(self.data)} | {f"WMR_{k.upper()}": str(v) for k, v in settings.items()}
        self.folder.mkdir(exist_ok=True)
        self.port = 0

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.printed(), self.printed()

    def start(self):
        with (self.folder / "log").open("w") as log:
            command = [*self.wrapper, WMR, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log)
        ready = eventually(lambda: self.process.poll() is not None or re.search(LISTENING, self.printed()))
        assert ready is not True, self.printed()
        self.url, self.port = ready[1], int(ready[2])
        eventually(lambda: Api(self.url).get("/health").ok)
        return self

    def stop(self, number=15):
        if self.process.poll() is None:
            family = psutil.Process(self.process.pid).children(recursive=True)
            self.process.send_signal(number)
            self.process.wait(30)
            eventually(lambda: all_gone(family))

    def printed(self):
        return (self.folder / "log").read_text()

    def setup_link(self):
        return re.search(r"http\S+/welcome/\S+", self.printed())[0]

    def wmr(self, *arguments, check=True):
        done = subprocess.run([*self.wrapper, WMR, *arguments], env=self.env, capture_output=True, text=True)
        assert (done.returncode == 0) == check, done.stderr
        return done.stdout.strip() if check else done.stderr

    def django(self, *arguments):
        command = [sys.executable, "-m", "django", *arguments, "--settings", "webmapreduce.web.django_settings"]
        subprocess.run(command, env=self.env, check=True, capture_output=True)

    def api(self, name, role="student"):
        return self.apis(name, role=role)[0]

    def apis(self, *names, role="student"):
        self.wmr("user", "add", *names, "--role", role)
        return [Api(self.url, token) for token in self.wmr("user", "token", *names).split()]

    def choose_password(self, name, session=None):
        link = self.wmr("user", "reset", name).split()[1].removeprefix(self.url)
        assert (session or Api(self.url)).fill_in(link, new_password1=PASSWORD, new_password2=PASSWORD).history

    def log_in(self, name, password, session=None):
        return (session or Api(self.url)).fill_in("/login", username=name, password=password)


class Api(requests.Session):
    def __init__(self, url, token=None):
        super().__init__()
        self.url, self.trust_env = url, False
        self.headers.update({"Connection": "close"} | ({"Authorization": f"Bearer {token}"} if token else {}))

    def request(self, method, url, **options):
        return super().request(method, self.url + url, timeout=120, **options)

    def fill_in(self, path, **fields):
        """A page's form, as a browser sends it."""
        page = self.get(path)
        fields["csrfmiddlewaretoken"] = self.cookies["wmr_csrf"]
        return self.post(path, data=fields, headers={"Referer": page.url})

    def submit(self, wait=0, **fields):
        job = {"language": "python3", "mapper": COUNT_MAPPER, "reducer": COUNT_REDUCER, "input_text": "b a b"} | fields
        response = self.post(f"/api/jobs?wait={wait}", json=job)
        assert response.status_code == 201, response.text
        return response.json()

    def job(self, job, wait=0):
        return self.get(f"/api/jobs/{job['id']}?wait={wait}").json()

    def output(self, job):
        return self.get(f"/api/jobs/{job['id']}/output").text
