"""A course and its instructor, driven through the pages."""

import csv
import io
import json
import os
from datetime import timedelta
from unittest import mock

from django.db.models import F

from tests.web.people import JOB, Person, body, stranger, words, work
from webmapreduce.web.accounts import credentials
from webmapreduce.web.assignments.models import Assignment, Run
from webmapreduce.web.assignments.views import working
from webmapreduce.web.courses.models import Course

FAR = "2090-01-01T12:00"


def renew_token(person):
    person.api = stranger(headers={"Authorization": f"Bearer {credentials.new_token(person.user, 'tests')}"})


class Classroom:
    def __init__(self, **fields):
        Run.objects.filter(passed=None).delete()  # of earlier tests
        self.teacher, self.slug = Person("instructor"), f"c{os.urandom(4).hex()}"
        self.teacher.says("/courses/new", **{"name": "Big Data", "slug": self.slug, "time_zone": "UTC"} | fields)
        self.course = Course.objects.get(slug=self.slug)
        self.url = f"/courses/{self.course.id}"

    def enrol(self, person, role="student", accept=True):
        self.teacher.says(f"{self.url}/people/add", names=person.user.username, role=role)
        if accept:
            person.says(f"/invitations/{self.member(person.user).id}", accept="")
            if role != "student":  # a promotion revokes tokens
                renew_token(person)
        return person

    def member(self, user):
        return self.course.memberships.get(user__username=str(user))

    def assign(self, solution=None, hidden=(), **fields):
        saved = self.teacher.save(**{"name": "Solution", "input_text": "b a b"} if solution is None else solution)
        given = {"title": "Count", "brief": "Count *words*.", "due": FAR, "ignore_order": "on", "own_input": "on"}
        given = {name: value for name, value in (given | fields).items() if value}
        response = self.teacher.web.post(
            f"{self.url}/assignments/new", given | {"solution_from": f"configuration:{saved['id']}"}
        )
        assert response.status_code == 302, words(response)
        assignment = self.course.assignments.latest("id")
        for text in hidden:
            self.teacher.says(f"/assignments/{assignment.id}/inputs/add", text0=text, hidden="")
        work()
        return assignment

    def edit(self, assignment, **fields):
        given = {"title": assignment.title, "brief": assignment.brief, "due": FAR, "ignore_order": "on"} | fields
        return self.teacher.says(f"/assignments/{assignment.id}/edit", **{k: v for k, v in given.items() if v})

    def try_send(self, person, assignment, action, *earlier, **step):
        def sent(step):
            paths = step.get("paths")
            inputs = [{"kind": "path", "content": x} for x in paths] if paths else [{"kind": "text", "content": "mine"}]
            return JOB | {"sort": "alphabetic", "inputs": inputs} | step

        fields = {"action": action, "job": json.dumps({"steps": [*map(sent, earlier), sent(step)]})}
        with mock.patch.object(working, "TEST_WAIT_SECONDS", 0):  # there is no worker to wait for
            return person.web.post(f"/assignments/{assignment.id}/send", fields, headers={"Accept": "application/json"})

    def send(self, person, assignment, action, *earlier, run=True, **step):
        response = self.try_send(person, assignment, action, *earlier, **step)
        assert response.status_code == 200, response.json()
        if run:
            work()
        return person.user.works.latest("id")

    def verdict(self, person, assignment, *earlier, **step):
        return person.reads(f"/work/{self.send(person, assignment, 'check', *earlier, **step).id}/result")

    def grades(self, address):
        rows = csv.DictReader(io.StringIO(body(self.teacher.web.get(f"{address}/grades.csv")).decode("utf-8-sig")))
        return {row["Username"]: row for row in rows}

    def grade(self, person, assignment):
        row = self.grades(f"/assignments/{assignment.id}")[person.user.username]
        return row["Score (%)"], row["Status"]


def pass_time(assignment, span: timedelta):
    """As if all that has happened, and each due date, were this much earlier."""
    Assignment.objects.filter(id=assignment.id).update(due=F("due") - span)
    assignment.extensions.update(due=F("due") - span)
    assignment.course.memberships.update(joined=F("joined") - span)
    assignment.works.update(created=F("created") - span)
    Run.objects.filter(case__assignment=assignment).update(ended=F("ended") - span)
