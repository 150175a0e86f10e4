"""Every route, walked as a stranger and as another student."""

import re

import pytest
from django.apps import apps
from django.urls import URLResolver, get_resolver

from tests.web.people import JOB, body, stranger, words
from webmapreduce.web import site
from webmapreduce.web.accounts import credentials
from webmapreduce.web.accounts.models import User

SECRET = "private-7c1e"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")

OPEN_TO_ALL = {"login", "logout", "signup", "welcome/<str:secret>", "health", "api/", "api/docs", "api/openapi.json"}
# These show or change only what belongs to whoever asks.
ONES_OWN = {
    *("", "send", "source", "import", "gallery", "jobs", "storage", "configurations", "account", "account/tokens"),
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


def all_routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from all_routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def test_every_route_is_covered_here():
    assert set(all_routes()) == OPEN_TO_ALL | ONES_OWN | ADMINISTRATORS | SOMEONES_OBJECT


def everything_but(person):
    """Each row and stored file that is not this person's."""
    rows = {}
    for model in apps.get_models():
        if model._meta.app_label in ("accounts", "datasets", "jobs") and model.__name__ != "LoginFailure":
            mine = ["id"] if model is User else [name for name in ("owner_id", "user_id") if hasattr(model, name)]
            rows[model] = [row for row in model.objects.values() if all(row[name] != person.user.id for name in mine)]
    return rows, {path for folder in ("datasets", "jobs") for path in (site.settings().data / folder).rglob("*")}


@pytest.fixture
def anns(ann):
    dataset = ann.upload({f"{SECRET}.txt": SECRET.encode()})
    fields = {"name": SECRET, "input_paths": [dataset["path"]], "mapper": f"print({SECRET!r})\n" + JOB["mapper"]}
    finished, queued = ann.submit(test=True, **fields), ann.submit(**fields)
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
        "secret": ["guess"],
    }


def addresses(route, objects):
    parameter = re.search(r"<\w+:(\w+)>", route)
    return ["/" + route.replace(parameter[0], str(x)) for x in objects[parameter[1]]] if parameter else ["/" + route]


@pytest.mark.parametrize("who", ["stranger", "student"])
def test_nothing_of_anns_can_be_read_or_changed(ann, bob, anns, who):
    before = everything_but(bob)
    for route in sorted(set(all_routes())):
        api = route.startswith("api/")
        for address in addresses(route, anns):
            statuses = set()
            for method in METHODS:
                bob.web.force_login(bob.user)
                client = stranger() if who == "stranger" else bob.api if api else bob.web
                response = client.generic(method, address, '{"name": "taken"}', "application/json")
                assert SECRET.encode() not in body(response), (method, address)
                to_login = response.get("Location", "").startswith("/login")
                statuses.add("login" if to_login else response.status_code)
            statuses.discard(405)
            if route in OPEN_TO_ALL:
                continue
            if who == "stranger":
                assert statuses == ({401} if api else {"login"}), address
            elif route not in ONES_OWN:
                assert statuses == ({403} if route in ADMINISTRATORS else {404}), address
    assert everything_but(bob) == before
    assert SECRET.encode() in body(ann.web.get(f"/jobs/{anns['job_id'][0]}"))


def test_anns_objects_cannot_be_reached_through_parameters(ann, bob, anns):
    assert bob.web.get("/", {"job": anns["job_id"][0]}).status_code == 404
    assert bob.web.get("/", {"configuration": anns["configuration_id"][0]}).status_code == 404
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
