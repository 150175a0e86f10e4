import dataclasses
import io
import os
import re
import zipfile

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.live import PASSWORD
from tests.web.classroom import Classroom, renew_token
from tests.web.people import JOB, Person, body, stranger, words, work
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course

LINK = r"http://localhost(/welcome/[\w-]+)"


@pytest.fixture
def room():
    return Classroom()


def new_name():
    return f"n{os.urandom(4).hex()}"


def newcomer(room):
    """Someone whose account the course has created."""
    person = Person()
    room.teacher.says(f"{room.url}/people/add", names=(name := new_name()), role="student")
    person.user = User.objects.get(username=name)
    person.web.force_login(person.user)
    renew_token(person)
    return person


def sign_up(key, name):
    return stranger().post("/signup", {"key": key, "username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_the_code_signs_up_and_joins_until_it_is_closed_or_renewed(room, ann, bob):
    code = room.course.code
    assert sign_up(code.upper().replace("-", " "), name := new_name())["Location"] == room.url
    assert "You are in Big Data" in ann.says("/courses", code=code)
    assert [(x.user.username, hasattr(x.user, "origin")) for x in room.course.students()] == [
        (name, True),
        (str(ann.user), False),
    ]
    room.teacher.says(f"{room.url}/code", close="")
    for closed in (code, "-"):
        assert "That code is wrong" in bob.says("/courses", code=closed)
        assert "That key is wrong" in words(sign_up(closed, new_name()))
    room.teacher.says(f"{room.url}/code", renew="")
    assert "That code is wrong" in bob.says("/courses", code=code)
    assert "You are in" in bob.says("/courses", code=Course.objects.get(id=room.course.id).code)
    room.teacher.says("/courses", code=Course.objects.get(id=room.course.id).code)
    assert room.member(room.teacher.user).role == "instructor"


def import_roster(room, text, keep=slice(None), **options):
    preview = room.teacher.web.post(f"{room.url}/roster", {"files": SimpleUploadedFile("a.csv", text.encode())})
    rows = re.findall(r'name="person" value="([^"]*)"', body(preview).decode())
    return words(preview), lambda: room.teacher.says(f"{room.url}/roster/import", person=rows[keep], **options)


def test_a_roster_is_previewed_and_then_makes_accounts_and_invitations(room, ann):
    new, unticked = new_name(), new_name()
    preview, confirm = import_roster(room, f"Username;Name\n{new};Zoë\n{ann.user};Ann\n{unticked};\n", slice(2))
    assert f"{new} Zoë New account {ann.user} Ann Has an account: will be invited" in preview
    assert not User.objects.filter(username=new).exists() and not ann.user.memberships.exists()
    (link,) = re.findall(LINK, confirm())
    assert stranger().post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD}).status_code == 302
    assert list(room.grades(room.url)) == [new] and not User.objects.filter(username=unticked).exists()
    assert ann.try_job(course=room.slug).status_code == 422
    assert "You are invited to Big Data" in ann.reads("/courses")
    ann.says(f"/invitations/{room.member(ann.user).id}", accept="")
    assert room.grades(room.url)[ann.user.username]["Name"] == "Ann"
    assert "There was nobody new to add" in confirm()


def test_directory_accounts_get_no_link(room, admin, monkeypatch):
    monkeypatch.setattr(settings, "WMR", dataclasses.replace(settings.WMR, ldap_url="ldap://localhost"))
    names = new_name(), new_name()
    assert "/welcome/" not in import_roster(room, f"Username\n{names[0]}\n", from_ldap="on")[1]()
    assert "Added 1 user" in admin.says("/admin/users", names=names[1], role="student", from_ldap="on")
    assert "the directory's password" in room.teacher.says(f"{room.url}/people/{room.member(names[0]).id}/reset")
    assert User.objects.filter(username__in=names, from_ldap=True, link=None).count() == 2


def test_an_instructor_resets_only_plain_students_that_the_course_created(room, ann, admin):
    def reset(person):
        return re.findall(LINK, room.teacher.says(f"{room.url}/people/{room.member(person.user).id}/reset"))

    assert not reset(room.enrol(ann))
    assert not reset(room.enrol(newcomer(Classroom())))
    helper, promoted = newcomer(room), newcomer(room)
    kept = [*reset(helper), *reset(promoted)]
    other = Classroom()
    other.enrol(helper, "assistant", accept=False)
    assert not reset(helper)
    assert "invited them to its staff" in room.teacher.reads(f"{room.url}/people/{room.member(helper.user).id}")
    other.enrol(helper, "assistant")
    admin.says(f"/admin/users/{promoted.user.id}", role="instructor", is_active="on")
    assert not reset(helper) and not reset(promoted)
    assert [follow(link) for link in kept] == [None, None]


def follow(link):
    """The browser that the link logs in, or nothing."""
    browser = stranger()
    answer = browser.post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    return browser if answer.status_code == 302 else None


@pytest.mark.parametrize("used", [False, True])
def test_what_an_instructor_kept_does_not_open_a_promoted_account(room, admin, used):
    (kept,) = re.findall(LINK, room.teacher.says(f"{room.url}/people/add", names=(name := new_name()), role="student"))
    browser = follow(kept) if used else stranger()
    page = admin.says(f"/admin/users/{User.objects.get(username=name).id}", role="admin", is_active="on")
    assert not follow(kept) and browser.get("/admin/users").status_code == 302
    assert stranger().post("/login", {"username": name, "password": PASSWORD}).status_code == 200
    assert follow(*re.findall(LINK, page)).get("/admin/users").status_code == 200


def test_a_promotion_in_a_course_replaces_the_link_and_revokes_tokens(room, admin):
    def promote(name, role):
        return re.findall(LINK, room.teacher.says(f"{room.url}/people/{room.member(name).id}", role=role))

    (kept,) = re.findall(LINK, room.teacher.says(f"{room.url}/people/add", names=(name := new_name()), role="student"))
    assert len(promote(name, "assistant")) == 1 and not follow(kept)
    page = admin.says(f"/admin/users/{room.member(name).user_id}", role="admin", is_active="on")
    assert not promote(name, "instructor") and follow(*re.findall(LINK, page))
    helper = newcomer(room)
    assert not promote(helper.user, "assistant") and helper.api.get("/api/jobs").status_code == 401


def test_a_reset_never_opens_another_course(room):
    student = newcomer(room)
    reset = f"{room.url}/people/{room.member(student.user).id}/reset"
    (kept,) = re.findall(LINK, room.teacher.says(reset))
    student.says("/courses", code=Classroom().course.code)
    assert not follow(kept)
    assert "because they are also in another course. An administrator can." in room.teacher.says(reset)


def test_an_account_goes_with_the_last_of_its_courses_which_cannot_reset_it(room, admin):
    other = Classroom()
    student = other.enrol(newcomer(room))
    assert "and 0 accounts" in admin.says(f"/admin/courses/{room.course.id}/remove", slug=room.slug)
    assert "did not create" in other.teacher.says(f"{other.url}/people/{other.member(student.user).id}/reset")
    assert "and 1 account" in admin.says(f"/admin/courses/{other.course.id}/remove", slug=other.slug)


def test_removing_a_course_keeps_the_assistants_that_it_created(room, admin):
    room.teacher.says(f"{room.url}/people/add", names=(name := new_name()), role="assistant")
    assert "and 0 accounts" in admin.says(f"/admin/courses/{room.course.id}/remove", slug=room.slug)
    assert User.objects.filter(username=name).exists()


def test_those_who_come_by_the_code_give_their_names(room, ann):
    fields = {"username": (name := new_name()), "password1": PASSWORD, "password2": PASSWORD}
    stranger().post("/signup", fields | {"key": room.course.code, "name": "Zoë"})
    for given in ("Ann", "Someone else"):
        ann.says("/courses", code=room.course.code, name=given)
    assert {user: row["Name"] for user, row in room.grades(room.url).items()} == {name: "Zoë", str(ann.user): "Ann"}
    assert 'name="name"' in body(ann.web.get("/courses")).decode()


def test_wrong_output_is_among_the_labs_commonest_errors(room, ann):
    room.send(room.enrol(ann), room.assign(), "check", mapper="def mapper(key, value):\n    pass")
    assert "Commonest errors The output is not the expected one. 1 student" in room.teacher.reads(f"{room.url}/lab")


def test_an_administrator_manages_a_courses_datasets_without_joining_it(room, admin):
    dataset = admin.upload({"a.txt": b"x"}, course=room.slug)
    assert dataset["path"] in admin.reads(room.url) and room.slug not in admin.reads("/")
    assert admin.output(admin.run(input_paths=[dataset["path"]])) == "x\t1\n"
    assert admin.api.delete(f"/api/datasets/{dataset['id']}").status_code == 204


def test_an_assistant_does_not_pay_for_the_courses_files(room, ann):
    room.enrol(ann, "instructor").upload({"a.txt": b"x"}, course=room.slug)
    room.teacher.says(f"{room.url}/people/{room.member(ann.user).id}", role="assistant")
    assert (quota.storage_of(ann.user).used, quota.storage_of(room.teacher.user).used) == (0, 2)


def test_with_a_directory_the_code_joins_but_does_not_sign_up(room, ann, monkeypatch):
    monkeypatch.setattr(settings, "WMR", dataclasses.replace(settings.WMR, ldap_url="ldap://localhost"))
    assert sign_up(room.course.code, name := new_name()).url == "/courses"
    assert not User.objects.filter(username=name).exists()
    assert "/signup" not in body(stranger().get("/login")).decode() + room.teacher.reads(f"{room.url}/people")
    assert "You are in Big Data" in ann.says("/courses", code=room.course.code)


def test_a_course_keeps_an_instructor_and_a_leaver_loses_sight_of_it(room, ann):
    own = f"{room.url}/people/{room.member(room.teacher.user).id}"
    assert "Only another instructor" in room.teacher.says(f"{own}/remove")
    assert "Only another instructor" in room.teacher.says(own, role="student")
    dataset = room.enrol(ann, "instructor").upload({"a.txt": b"x"}, course=room.slug)
    room.teacher.says(f"{room.url}/people/{room.member(ann.user).id}/remove")
    assert [ann.web.get(x).status_code for x in (room.url, f"/datasets/{dataset['id']}")] == [404, 404]
    assert (quota.storage_of(ann.user).used, quota.storage_of(room.teacher.user).used) == (0, 2)


def test_a_courses_datasets_are_for_its_members(room, ann, bob):
    room.teacher.upload({"d/poem.txt": b"x y x"})
    dataset = room.teacher.upload({"d/poem.txt": b"x y x"}, course=room.slug, name="poem")
    assert dataset["path"] == f"/courses/{room.slug}/poem"
    room.enrol(ann)
    assert all(dataset["path"] in ann.reads(page) for page in ("/", "/datasets", room.url))
    for path in (dataset["path"], f"/courses/{room.slug}"):
        assert ann.output(ann.run(input_paths=[path])) == "x\t2\ny\t1\n"
        assert bob.try_job(input_paths=[path]).status_code == 422
    assert room.slug not in bob.reads("/") + bob.reads("/datasets") + bob.reads("/datasets/complete?path=/courses")
    assert ann.try_upload({"a.txt": b"x"}, course=room.slug).status_code == 422
    assert ann.api.delete(f"/api/datasets/{dataset['id']}").status_code == 404
    assert room.teacher.api.delete(f"/api/datasets/{dataset['id']}").status_code == 204


def test_a_job_records_its_course_which_limits_its_language(room, ann):
    room.enrol(ann)
    assert (ann.submit(course=room.slug)["course"], ann.submit()["course"]) == (room.slug, None)
    Course.objects.filter(id=room.course.id).update(languages=["javascript"])
    assert "Big Data does not use Python" in ann.try_job(course=room.slug).json()["detail"]


def test_a_pipeline_in_a_course_does_not_show_a_private_jobs_step(room, ann):
    fields = {"earlier_steps": [JOB | {"input_text": "a b"}], "input_paths": ["step:step1"]}
    private, first, second = (
        room.enrol(ann).run(course=x, **fields) if x else ann.run(**fields) for x in ("", room.slug, None)
    )
    assert private["step_jobs"] == second["step_jobs"] != first["step_jobs"]
    assert room.teacher.web.get(f"/jobs/{first['step_jobs'][0]}").status_code == 200


def test_a_shared_configuration_is_a_copy_that_the_class_can_run(room, ann):
    teacher, share = room.teacher, f"{room.url}/share"
    private = teacher.upload({"key.txt": b"x"})["path"]
    assert "The class cannot read" in teacher.says(share, configuration=teacher.save(input_paths=[private])["id"])
    teacher.says(share, configuration=teacher.save(input_text="p q p")["id"])
    teacher.save(mapper="# the answer\n" + JOB["mapper"])
    given = room.enrol(ann).web.get("/", {"shared": room.course.configurations.get().id}).content.decode()
    assert "the answer" not in given
    (path,) = room.course.configurations.get().input_paths
    assert path in given and ann.output(ann.run(input_paths=[path])) == "p\t2\nq\t1\n"


def test_the_lab_page(room, ann, bob):
    def fail(person, word, **fields):
        mapper = "def mapper(key, value):\n    int(key)"
        return person.submit(test=True, mapper=mapper, input_text=word, **{"course": room.slug} | fields)

    room.enrol(ann), room.enrol(bob)
    assignment = room.assign(hidden=["unseen"])
    fail(ann, "one"), fail(bob, "two"), fail(bob, "private", course=None), fail(bob, "two")
    bob.submit(test=True, course=room.slug)
    last = room.send(ann, assignment, "hand-in", mapper="def mapper(key, value):\n    1 / 0")
    bob.submit(course=room.slug, name="Big one")
    page = room.teacher.web.get(f"{room.url}/lab")
    failing, errors, running = re.search(
        "Keeps failing(.*)Commonest errors(.*)Running now(.*)Each", words(page)
    ).groups()
    assert (
        re.search(f"{ann.user} The mapper failed with ZeroDivisionError.* 2", failing) and str(bob.user) not in failing
    )
    assert re.match(r" The mapper failed with ValueError.*… 2 students, 3 times", errors)
    assert f"{bob.user} Big one Job, just now Queued" in running
    assert f'href="/work/{last.id}"' in page.content.decode() and "private" not in words(page)
    assert "1 / 0" in room.teacher.reads(f"/work/{last.id}")


def test_an_administrator_exports_a_course_and_removes_what_exists_only_for_it(ann, admin):
    def files():
        return {path for folder in ("datasets", "jobs") for path in (site.settings().data / folder).iterdir()}

    room = Classroom()
    goes, stays = newcomer(room), Classroom().enrol(newcomer(room))
    kept = room.enrol(ann).run(course=room.slug)
    room.teacher.save(name="Solution", input_text="b a b")
    before = files()
    room.teacher.upload({"poem.txt": b"a poem"}, course=room.slug)
    room.send(goes, room.assign(hidden=["c c"]), "hand-in", mapper="# by me\n" + JOB["mapper"])
    goes.run(course=room.slug, earlier_steps=[JOB | {"input_text": "a b"}], input_paths=["step:step1"])
    goes.save(), goes.submit()
    with zipfile.ZipFile(io.BytesIO(body(admin.web.get(f"/admin/courses/{room.course.id}.zip")))) as archive:
        held = {name.partition("/")[2]: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    assert f'"{goes.user}","",100,"On time"' in held["grades.csv"] and held["datasets/poem.txt"] == "a poem\n"
    assert ["# by me" in text for name, text in held.items() if f"hand-ins/{goes.user}/" in name] == [True]
    assert {"c c\n", "a\t1\nb\t2\n"} <= set(held.values())
    assert [text for name, text in held.items() if "/hidden-input-1-expected/" in name] == ["c\t2\n"]
    assert "Due: 2090-01-01 12:00 UTC\nOrder of lines: ignored\nNumeric tolerance: none\n" in held.values()
    remove = f"/admin/courses/{room.course.id}/remove"
    assert f"jobs and files: {goes.user} The accounts of 3" in admin.reads(remove)
    assert "Nothing was removed" in admin.says(remove, slug="other")
    assert "Removed Big Data and 1 account" in admin.says(remove, slug=room.slug)
    work()
    assert set(User.objects.filter(id__in=[x.user.id for x in (goes, stays, ann)])) == {stays.user, ann.user}
    assert files() == before and ann.output(ann.job(kept)) == "a\t1\nb\t2\n"
