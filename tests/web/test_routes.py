"""Every route, walked as a stranger, as another student, and in each role that a course has."""

import re

import pytest
from django.apps import apps
from django.urls import URLResolver, get_resolver

from tests.web.classroom import Classroom
from tests.web.people import JOB, Person, body, stranger, words
from webmapreduce.web import site
from webmapreduce.web.accounts import credentials
from webmapreduce.web.accounts.models import User

SECRET = "private-7c1e"
NOBODY = stranger()  # a client is slow to make
APPS = ("accounts", "assignments", "courses", "datasets", "jobs")
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")

OPEN_TO_ALL = {"login", "logout", "signup", "welcome/<str:secret>", "health", "api/", "api/docs", "api/openapi.json"}
# These show or change only what belongs to whoever asks.
ONES_OWN = {
    *("", "send", "source", "import", "gallery", "jobs", "storage", "configurations", "account", "account/tokens"),
    *("courses", "gallery/assign"),
    *(
        "datasets",
        "datasets/upload",
        "datasets/complete",
        "storage/delete-tests",
        "api/jobs",
        "api/datasets",
        "api/configurations",
    ),
}
ADMINISTRATORS = {
    *("admin/", "admin/users", "admin/users/<int:user_id>", "admin/users/<int:user_id>/reset"),
    *("admin/keys", "admin/keys/<int:key_id>/delete", "admin/datasets"),
    *("admin/courses", "admin/courses/<int:course_id>.zip", "admin/courses/<int:course_id>/remove"),
}
SOMEONES_OBJECT = {
    "account/tokens/<int:token_id>/revoke",
    *(f"jobs/<int:job_id>{end}" for end in ("", "/result", "/kill", "/delete", "/flow", "/pipeline.toml")),
    *(f"jobs/<int:job_id>/output{end}" for end in ("", ".tsv", ".csv")),
    *(f"configurations/<int:configuration_id>{end}" for end in ("", "/restore", "/delete", "/pipeline.toml")),
    *(f"datasets/<int:dataset_id>{end}" for end in ("", "/download", "/rename", "/delete")),
    *(f"api/jobs/<int:job_id>{end}" for end in ("", "/output", "/log", "/kill", "/pipeline.toml")),
    *(f"api/datasets/<int:dataset_id>{end}" for end in ("", "/content")),
    *(f"api/configurations/<int:configuration_id>{end}" for end in ("", "/versions", "/restore")),
}
INSTRUCTORS = {"courses/new"}
INVITED = {"invitations/<int:invitation_id>"}
# A course's routes, by the least role that they need.
COURSE, ASSIGNMENT = "courses/<int:course_id>", "assignments/<int:assignment_id>"
FOR_MEMBERS = {COURSE, *(ASSIGNMENT + end for end in ("", "/workbench", "/send"))}
FOR_STAFF = {
    *(COURSE + end for end in ("/lab", "/jobs", "/people", "/grades.csv")),
    *(ASSIGNMENT + end for end in ("/inputs", "/inputs/<int:case_id>.zip", "/results", "/regrade", "/grades.csv")),
    *(f"work/<int:work_id>{end}" for end in ("", "/result", "/regrade")),  # and the first two for its author
}
FOR_INSTRUCTORS = {
    *(COURSE + end for end in ("/settings", "/share", "/shared/<int:shared_id>/delete", "/assignments/new", "/code")),
    *(COURSE + end for end in ("/roster", "/roster/import", "/people/add", "/people/links")),
    *(f"{COURSE}/people/<int:member_id>{end}" for end in ("", "/reset", "/remove")),
    *(ASSIGNMENT + end for end in ("/edit", "/delete", "/inputs/add", "/inputs/<int:case_id>/delete", "/extend")),
}
IN_A_COURSE = FOR_MEMBERS | FOR_STAFF | FOR_INSTRUCTORS


def all_routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from all_routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def test_every_route_is_covered_here():
    kinds = OPEN_TO_ALL, ONES_OWN, ADMINISTRATORS, SOMEONES_OBJECT, INSTRUCTORS, INVITED, IN_A_COURSE
    assert set(all_routes()) == set().union(*kinds)


def everything_but(person):
    """Each row and stored file that is not this person's."""
    rows = {}
    for model in apps.get_models():
        if model._meta.app_label in APPS and model.__name__ != "LoginFailure":
            mine = ["id"] if model is User else [name for name in ("owner_id", "user_id") if hasattr(model, name)]
            rows[model] = [row for row in model.objects.values() if all(row[name] != person.user.id for name in mine)]
    return rows, {path for folder in ("datasets", "jobs") for path in (site.settings().data / folder).rglob("*")}


@pytest.fixture
def room():
    return Classroom()


@pytest.fixture
def anns(ann, room):
    """All of it is in a course, but for her datasets, configurations and token."""
    room.enrol(ann)
    assignment = room.assign(hidden=[SECRET])
    handed_in = room.send(ann, assignment, "hand-in", mapper=f"# {SECRET}\n" + JOB["mapper"])
    room.teacher.says(f"{room.url}/share", configuration=room.teacher.save()["id"])
    dataset = ann.upload({f"{SECRET}.txt": SECRET.encode()})
    fields = {"name": SECRET, "input_paths": [dataset["path"]], "mapper": f"print({SECRET!r})\n" + JOB["mapper"]}
    finished, queued = (ann.submit(test=test, course=room.slug, **fields) for test in (True, False))
    configuration = ann.save(**fields)
    ann.save(**fields, reduces=2)
    ann.user.tokens.update(label=SECRET)
    return {
        "job_id": [finished["id"], queued["id"]],
        "dataset_id": [dataset["id"], ann.user.jobs.get(id=finished["id"]).output_id],
        "configuration_id": [configuration["id"]],
        "token_id": [ann.user.tokens.get().id],
        "user_id": [ann.user.id],
        "key_id": [credentials.new_key(SECRET, 1).id],
        "course_id": [room.course.id],
        "member_id": [ann.user.memberships.get().id],
        "invitation_id": [Classroom().enrol(ann, accept=False).user.memberships.get(accepted=False).id],
        "shared_id": [room.course.configurations.get().id],
        "assignment_id": [assignment.id],
        "case_id": [assignment.cases.get(hidden=True).id],
        "work_id": [handed_in.id],
        "secret": ["guess"],
    }


def addresses(route, objects):
    if not (parameter := re.search(r"<\w+:(\w+)>", route)):
        return ["/" + route]
    return [y for x in objects[parameter[1]] for y in addresses(route.replace(parameter[0], str(x)), objects)]


def answers(person, route, address):
    """To each method that the route takes. With no person, a stranger asks."""
    for method in METHODS:
        if person:
            person.web.force_login(person.user)
        client = NOBODY if not person else person.api if route.startswith("api/") else person.web
        response = client.generic(method, address, '{"name": "taken"}', "application/json")
        if response.status_code != 405:
            to_login = response.get("Location", "").startswith("/login")
            yield method, "login" if to_login else response.status_code, body(response)


@pytest.mark.parametrize("who", ["stranger", "student", "classmate", "invited assistant", "another instructor"])
def test_nothing_of_anns_can_be_read_or_changed(ann, bob, room, anns, who):
    if who == "classmate":
        room.enrol(bob)
    elif who == "invited assistant":
        room.enrol(bob, "assistant", accept=False)
    elif who == "another instructor":  # who teaches her too
        other = Classroom()
        bob = other.teacher
        other.enrol(ann)
    allowed = ONES_OWN | {"classmate": FOR_MEMBERS, "another instructor": INSTRUCTORS}.get(who, set())
    before = everything_but(bob)
    for route in sorted(set(all_routes())):
        for address in addresses(route, anns):
            statuses = set()
            for method, status, content in answers(None if who == "stranger" else bob, route, address):
                assert SECRET.encode() not in content, (method, address)
                statuses.add(status)
            if route in OPEN_TO_ALL:
                continue
            if who == "stranger":
                assert statuses == ({401} if route.startswith("api/") else {"login"}), address
            elif route not in allowed:
                assert statuses == ({403} if route in ADMINISTRATORS | INSTRUCTORS else {404}), address
            elif route in FOR_MEMBERS:
                assert 404 not in statuses, address
    assert everything_but(bob) == before
    assert SECRET.encode() in body(ann.web.get(f"/jobs/{anns['job_id'][0]}"))


@pytest.mark.parametrize("role", ["assistant", "instructor"])
def test_the_staff_read_their_courses_work_and_nothing_else_of_anns(ann, room, anns, role):
    helper = room.enrol(Person(), role)
    private = ann.submit(test=True, name="kept-to-herself")
    elsewhere = Classroom()
    anns["job_id"] += [private["id"], elsewhere.enrol(ann).submit(test=True, course=elsewhere.slug)["id"]]
    before = list(ann.user.jobs.values())
    for route in sorted(
        SOMEONES_OBJECT | INVITED | FOR_MEMBERS | FOR_STAFF | (FOR_INSTRUCTORS if role == "assistant" else set())
    ):
        for number, address in enumerate(addresses(route, anns)):
            for method, status, content in answers(helper, route, address):
                assert b"kept-to-herself" not in content
                changes = route.endswith(("kill", "delete")) or (route.startswith("api/") and method == "DELETE")
                if route in FOR_MEMBERS | FOR_STAFF:
                    assert status in (200, 302), (method, address)
                elif "job_id" not in route or number >= 2 or changes:
                    assert status == 404, (method, address)
                elif number == 0:  # the one that has ended
                    assert status == 200, (method, address)
    assert list(ann.user.jobs.values()) == before
    assert SECRET in helper.reads(f"/work/{anns['work_id'][0]}")


def test_one_courses_address_does_not_lead_to_anothers_objects(anns):
    other = Classroom()
    mixed = anns | {"course_id": [other.course.id], "assignment_id": [other.assign().id]}
    before = everything_but(other.teacher)
    for route in (each for each in IN_A_COURSE if each.count("<") > 1):
        assert {status for _, status, _ in answers(other.teacher, route, *addresses(route, mixed))} == {404}, route
    assert everything_but(other.teacher) == before


def test_anns_objects_cannot_be_reached_through_parameters(ann, bob, room, anns):
    assert bob.web.get("/", {"job": anns["job_id"][0]}).status_code == 404
    assert bob.web.get("/", {"configuration": anns["configuration_id"][0]}).status_code == 404
    assert bob.web.get("/", {"shared": anns["shared_id"][0]}).status_code == 404
    room.enrol(bob)
    assert (
        bob.web.get(f"/assignments/{anns['assignment_id'][0]}/workbench", {"work": anns["work_id"][0]}).status_code
        == 404
    )
    mine = bob.upload({"mine/a.txt": b"x"})
    (site.settings().data / bob.user.datasets.get().location / "link").symlink_to(ann.user.datasets.first().root)
    file = f"{ann.home}/data/{SECRET}.txt"
    for path in (
        *(
            file,
            f"{ann.home}/data",
            f"{ann.home}/out",
            ann.home,
            "/users",
            "/",
            "/etc/passwd",
            f"{bob.home}/../..{file}",
        ),
        *(
            f"{mine['path']}/..",
            f"{mine['path']}/../../secret",
            f"{mine['path']}/link",
            f"{mine['path']}/\0",
            "/shared/..",
        ),
    ):
        assert bob.try_job(input_paths=[path]).status_code == 422, path
        assert SECRET.encode() not in body(bob.web.get("/datasets/complete", {"path": path}))
    assert bob.output(bob.run(input_paths=[mine["path"]])) == "x\t1\n"
    assert SECRET not in words(bob.web.get(f"/datasets/{mine['id']}", {"file": file}))


def test_a_public_dataset_is_read_by_all_and_changed_by_administrators(ann, admin):
    assert ann.try_upload({"a.txt": b"open"}, public="true").status_code == 403
    public = admin.upload({"open.txt": str(admin.user).encode()}, public="true")
    assert body(ann.api.get(f"/api/datasets/{public['id']}/content")) == f"{admin.user}\n".encode()
    for action in ("rename", "delete"):
        assert ann.web.post(f"/datasets/{public['id']}/{action}", {"name": "x"}).status_code == 404
    assert ann.api.delete(f"/api/datasets/{public['id']}").status_code == 404
    assert admin.api.delete(f"/api/datasets/{public['id']}").status_code == 204


def test_a_login_does_not_open_the_api_and_a_form_needs_its_csrf_token(ann):
    assert ann.web.get("/api/jobs").status_code == 401
    careless = stranger(enforce_csrf_checks=True)
    careless.force_login(ann.user)
    assert careless.post("/account/tokens", {"label": "x"}).status_code == 403


def test_a_request_for_another_host_is_refused():
    assert stranger().get("/login", headers={"Host": "elsewhere.example"}).status_code == 400
