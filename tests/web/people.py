"""A user with a logged-in browser and an API token."""

import html
import io
import os
import re

from django.test import Client

from tests.support import COUNT_MAPPER, COUNT_REDUCER
from webmapreduce.web.accounts import credentials
from webmapreduce.web.assignments import lanes
from webmapreduce.web.assignments.running import perform
from webmapreduce.web.jobs import queue
from webmapreduce.web.jobs.attempt import run_attempt

JOB = {"language": "python3", "mapper": COUNT_MAPPER, "reducer": COUNT_REDUCER}


def stranger(**options):
    return Client(SERVER_NAME="localhost", **options)


def work():
    while job := queue.claim_next():
        run_attempt(job)
    while run := lanes.claim_next():
        perform(run)


def body(response):
    return response.getvalue()


def words(response):
    """A page as its reader sees it."""
    return " ".join(
        html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?bdi>|<wbr>", "", body(response).decode()))).split()
    )


class Person:
    def __init__(self, role="student"):
        (self.user,) = credentials.add_users([f"u{os.urandom(5).hex()}"], role)
        self.home = f"/users/{self.user}"
        self.web = stranger()
        self.web.force_login(self.user)
        self.api = stranger(headers={"Authorization": f"Bearer {credentials.new_token(self.user, 'tests')}"})

    def post(self, path, **fields):
        return self.api.post(path, fields, content_type="application/json")

    def try_job(self, wait=0, **fields):
        given = fields if "input_paths" in fields else {"input_text": "b a b"} | fields
        return self.post(f"/api/jobs?wait={wait}", **JOB | given)

    def submit(self, **fields):
        response = self.try_job(wait=30 if fields.get("test") else 0, **fields)
        assert response.status_code == 201, response.json()
        return response.json()

    def run(self, **fields):
        job = self.submit(**fields)
        work()
        return self.job(job)

    def job(self, job):
        return self.api.get(f"/api/jobs/{job['id']}").json()

    def output(self, job):
        assert job["state"] == "succeeded", job["error"]
        return body(self.api.get(f"/api/jobs/{job['id']}/output")).decode()

    def save(self, **fields):
        response = self.post("/api/configurations", **JOB | {"name": "Saved", "input_text": "x"} | fields)
        assert response.status_code == 201, response.json()
        return response.json()

    def says(self, path, **fields):
        """The page that a form leads to."""
        return words(self.web.post(path, fields, follow=True))

    def reads(self, path):
        response = self.web.get(path)
        assert response.status_code == 200, path
        return words(response)

    def try_upload(self, files, **fields):
        streams = [io.BytesIO(content) for content in files.values()]
        return self.api.post("/api/datasets", {"files": streams, "paths": list(files)} | fields)

    def upload(self, files, **fields):
        response = self.try_upload(files, **fields)
        assert response.status_code in (200, 201), response.json()
        return response.json()
