import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.web.classroom import Classroom, pass_time
from tests.web.people import JOB, Person, body, work
from webmapreduce.gallery.catalogue import entry_named
from webmapreduce.model.errors import HostError
from webmapreduce.storage.disk import Disk
from webmapreduce.web import quota, site
from webmapreduce.web.assignments import grading, lanes, running
from webmapreduce.web.assignments.models import Assignment, Run
from webmapreduce.web.jobs import queue
from webmapreduce.web.jobs.models import Job

SECRET = "hidden-9f3a"
CENTURY = timedelta(days=36500)
ONES = "def reducer(key, values):\n    Wmr.emit(key, 1)"
HARD_CODED = "def mapper(key, value):\n    for word in 'bab':\n        Wmr.emit(word, 1)"


@pytest.fixture
def room(ann, bob):
    room = Classroom(time_zone="Asia/Tokyo")
    room.enrol(ann), room.enrol(bob)
    return room


def test_check_shows_how_the_output_differs(room, ann):
    assignment = room.assign()
    assert "Visible input 1 Passed" in room.verdict(ann, assignment)
    mapper = "def mapper(key, value):\n    Wmr.emit('b', 1)\n    Wmr.emit('z', 1)"
    assert re.search(
        "1 differing line .* b → 2 b → 1 1 missing line .* a → 1 1 extra line .* z → 1",
        room.verdict(ann, assignment, mapper=mapper),
    )
    flood = "def reducer(key, values):\n    for n in range(60_000):\n        Wmr.emit(key, n)"
    assert "120,000 lines, where 2 are expected" in room.verdict(ann, assignment, reducer=flood)
    assert "At line 2" in room.verdict(ann, assignment, mapper="def mapper(key, value):\n    1 / 0")
    assert room.grade(ann, assignment) == ("", "Not handed in")


def test_nothing_is_sampled(room, ann, limit):
    limit(test_input_bytes=2)
    assignment = room.assign({"input_text": "a\nb\nc\nd\n"})
    assert "1 missing line" in room.verdict(ann, assignment, reducer=ONES.replace("Wmr", "key == 'd' or Wmr"))


def test_the_last_hand_in_counts_and_its_own_time_decides_lateness(room, ann, bob):
    assignment = room.assign(hidden=["c c d"], due="2090-01-01T23:59")
    assert assignment.due == datetime(2090, 1, 1, 14, 59, tzinfo=UTC)
    room.send(ann, assignment, "hand-in")
    assert room.grade(ann, assignment) == ("100", "On time")
    last = room.send(ann, assignment, "hand-in", mapper=HARD_CODED, run=False)
    assert room.grade(ann, assignment) == ("", "On time, not scored yet")
    Assignment.objects.filter(id=assignment.id).update(due=last.created - timedelta(seconds=59))
    pass_time(assignment, timedelta(hours=1))
    room.send(bob, assignment, "hand-in")
    assert [room.grade(x, assignment) for x in (ann, bob)] == [("50", "On time"), ("100", "Late")]
    room.teacher.says(f"/assignments/{assignment.id}/extend", student=bob.user.id, due="2090-02-01T09:00")
    assert room.grade(bob, assignment) == ("100", "On time")
    assert "1 Feb 2090, 09:00 JST" in bob.reads(room.url) and "2090" not in ann.reads(room.url)


def pages_of(room, person, assignment):
    own = [f"/work/{each.id}{end}" for each in person.user.works.all() for end in ("", "/result")]
    own += [f"/assignments/{assignment.id}{end}" for end in ("", "/workbench")]
    own += [
        room.url,
        "/",
        "/jobs",
        "/storage",
        "/datasets",
        "/datasets/complete?path=",
        f"/datasets/complete?path=/courses/{room.slug}/",
    ]
    pages = {page: body(person.web.get(page)).decode() for page in own}
    pages |= {page: body(person.api.get(page)).decode() for page in ("/api/jobs", "/api/datasets")}
    return {page: re.sub(r'csrfmiddlewaretoken" value="\w+', "", text) for page, text in pages.items()}


@pytest.mark.parametrize("ending", ["Wmr.emit(key, 1)", "raise ValueError(key)", "pass"])
def test_a_students_pages_are_the_same_before_and_after_the_hidden_run(room, ann, ending):
    assignment = room.assign({"input_text": "b", "mapper": f"# {SECRET}\n" + JOB["mapper"]}, hidden=[SECRET])
    mapper = f"def mapper(key, value):\n print(key)\n if key == 'b':\n  Wmr.emit(key, 1)\n else:\n  {ending}"
    jobs = Job.objects.count()
    handed_in = room.send(ann, assignment, "hand-in", {"mapper": mapper}, paths=["step:step1"], run=False)
    running.perform(lanes.claim_next())
    before = pages_of(room, ann, assignment), quota.storage_of(ann.user)
    work()
    assert handed_in.runs.get(case__hidden=True).passed == ending.startswith("Wmr")
    assert (pages_of(room, ann, assignment), quota.storage_of(ann.user), Job.objects.count()) == (*before, jobs)
    pass_time(assignment, CENTURY)
    after = "".join(pages_of(room, ann, assignment).values())
    assert SECRET not in after + "".join(before[0].values()) and re.search("[01] of 1 hidden", after)
    assert SECRET in room.teacher.reads(f"/work/{handed_in.id}") or ending.startswith("Wmr")


def test_a_hidden_score_waits_for_ones_own_due_date_and_not_for_the_run(room, ann, bob):
    def sees_score(person):
        return "Hidden inputs passed: 1 of 1" in person.reads(f"/assignments/{assignment.id}")

    assignment = room.assign(hidden=["c"], due="2020-01-01T12:00")
    room.course.memberships.update(joined=assignment.due)
    newcomer = Person()
    for person in (newcomer, ann):  # typing the code again is not joining again
        person.says("/courses", code=room.course.code)
    room.send(newcomer, assignment, "hand-in")
    room.teacher.says(f"/assignments/{assignment.id}/extend", student=bob.user.id, due="2090-01-01T12:00")
    slow, _ = room.send(ann, assignment, "hand-in"), room.send(bob, assignment, "hand-in")
    slow.runs.update(ended=slow.created + timedelta(seconds=130))
    pass_time(assignment, timedelta(seconds=140))
    assert not sees_score(ann)
    pass_time(assignment, timedelta(seconds=100))
    assert sees_score(ann) and not sees_score(bob) and not sees_score(newcomer)
    assert "You joined the course after this was due" in newcomer.reads(f"/assignments/{assignment.id}")
    assert room.grade(newcomer, assignment) == ("100", "Late")


def test_work_can_read_only_the_assignments_own_input(room, ann):
    private = room.teacher.upload({"private.txt": SECRET.encode()})["path"]
    assignment = room.assign()
    room.teacher.says(f"/assignments/{assignment.id}/inputs/add", path0=private, hidden="")
    work()
    hidden, visible = (assignment.cases.get(hidden=x).path for x in (True, False))
    for path in (private, hidden, f"{visible}/..", ann.upload({"own.txt": b"x"})["path"], f"/courses/{room.slug}"):
        refusal = room.try_send(ann, assignment, "hand-in", side_files=f"x = {path}").json()["detail"]
        assert "is not part of this assignment's input" in refusal
    for path in (private, hidden):
        assert "Passed" in room.verdict(ann, assignment, paths=[path])  # it stands for the visible input
        assert ann.try_job(input_paths=[path]).status_code == 422


def test_each_file_and_side_file_is_replaced_and_keeps_its_name(room, ann):
    mapper = (
        "stop = open(Wmr.file('stop')).read().split()\ndef mapper(key, value):\n"
        "    if key not in stop:\n        Wmr.emit(Wmr.source().split('/')[-1] + key, 1)"
    )
    a, b, stop = (
        room.teacher.upload({name: text})["path"] for name, text in {"a": b"x\ny", "b": b"z", "stop": b"y"}.items()
    )
    assignment = room.assign(
        {"input_text": None, "input_paths": [a, b], "side_files": {"stop": stop}, "mapper": mapper}
    )
    room.teacher.says(f"/assignments/{assignment.id}/inputs/add", path0=b, text1="x\ny", text2="x", hidden="")
    work()
    assert (assignment.cases.get(hidden=True).expected_root / "part-r-00000").read_text() == "az\t1\nby\t1\n"
    folder = assignment.cases.get(hidden=False).path
    room.send(
        ann,
        assignment,
        "hand-in",
        mapper=mapper,
        paths=[f"{folder}/b", f"{folder}/a"],
        side_files=f"stop={folder}/stop",
    )
    assert room.grade(ann, assignment)[0] == "100"
    assert f"It can read {folder}/a, " in room.try_send(ann, assignment, "check").json()["detail"]


def test_an_assignment_keeps_its_own_copy_of_everything(room, ann):
    teacher = room.teacher
    source = teacher.upload({"words.txt": b"b a b"})
    starter = teacher.save(name="Start", mapper="# begin here\n" + JOB["mapper"])
    assignment = room.assign(
        {"input_text": None, "input_paths": [source["path"]]}, starter_from=f"configuration:{starter['id']}"
    )
    teacher.api.delete(f"/api/datasets/{source['id']}")
    teacher.user.configurations.all().delete()
    dataset = assignment.cases.get().dataset
    assert "Remove it there" in teacher.api.delete(f"/api/datasets/{dataset.id}").json()["detail"]
    assert "Remove it there" in teacher.says(f"/datasets/{dataset.id}/rename", name="x")
    opened = ann.reads(f"/assignments/{assignment.id}/workbench")
    assert "# begin here" in opened and f"{dataset.path}/words.txt" in opened
    assert "Passed" in room.verdict(ann, assignment)
    assert "is the solution itself" in room.edit(assignment, starter_from=f"configuration:{teacher.save()['id']}")
    roots = [dataset.root, assignment.cases.get().expected_root]
    teacher.says(f"/assignments/{assignment.id}/delete")
    assert not any(root.exists() for root in roots) and not room.course.datasets.exists()


def test_a_change_regrades_and_nobody_is_scored_against_a_stale_answer(room, ann):
    assignment = room.assign(hidden=["c c"])
    room.send(ann, assignment, "hand-in", reducer=ONES)
    assert room.grade(ann, assignment)[0] == "0"
    room.edit(assignment, tolerance="1")
    work()
    assert room.grade(ann, assignment)[0] == "100"
    broken = room.teacher.save(reducer=ONES.replace("1)", "1 // (key != 'c'))"))
    room.edit(assignment, solution_from=f"configuration:{broken['id']}")
    for _ in ("stale", "failed"):
        room.send(ann, assignment, "hand-in", reducer=ONES, run=False)
        assert room.grade(ann, assignment)[0] == ""
        work()
    assert "ZeroDivisionError" in room.teacher.reads(f"/assignments/{assignment.id}/inputs")
    assert "ZeroDivisionError" not in "".join(pages_of(room, ann, assignment).values())
    room.teacher.says(f"/assignments/{assignment.id}/inputs/{assignment.cases.get(hidden=True).id}/delete")
    assert room.grade(ann, assignment)[0] == "100"
    room.teacher.says(f"/assignments/{assignment.id}/regrade")
    assert room.grade(ann, assignment)[0] == ""
    work()
    assert room.grade(ann, assignment)[0] == "100"


@pytest.mark.parametrize("fault", ["sandbox", "full disk", "lost"])
def test_a_fault_of_the_machine_is_never_scored(room, ann, monkeypatch, fault):
    def fail(*_):
        raise HostError("The sandbox could not run the mapper.")

    assignment = room.assign()
    handed_in = room.send(ann, assignment, "hand-in", run=False)
    with monkeypatch.context() as patch:
        if fault == "lost":
            for _ in range(queue.MOST_CRASHES):
                Run.objects.filter(id=lanes.claim_next().id).update(lease=timezone.now())
                queue.release_expired(Run)
        elif fault == "sandbox":
            patch.setattr("webmapreduce.engines.local.engine.LocalJob.run", fail)
        else:
            claim, full = Disk.claim, Disk(site.settings().data, 2**62)
            patch.setattr(Disk, "claim", lambda *_: claim(full, 2**30))
        work()
    assert room.grade(ann, assignment) == ("", "On time, not scored yet")
    assert "Waiting The server failed" in ann.reads(f"/work/{handed_in.id}")
    pass_time(assignment, timedelta(minutes=1))
    lanes.retry_faults()
    work()
    assert room.grade(ann, assignment) == ("100", "On time")


def test_no_run_waits_for_a_slow_one_or_a_hidden_one(room, ann, bob):
    assignment = room.assign(hidden=["c", "d"])
    room.send(ann, assignment, "hand-in", run=False)
    busy = [lanes.claim_next(), lanes.claim_next()]
    assert [run.case.hidden for run in busy] == [False, True] and not lanes.claim_next()
    room.send(bob, assignment, "check", run=False)
    assert not lanes.claim_next(busy)
    busy[0].started -= lanes.SLOW
    checking = lanes.claim_next(busy)
    assert checking.work.owner == bob.user
    room.send(bob, assignment, "check", run=False)  # which withdraws the earlier check
    assert not queue.held(checking).exists() and lanes.claim_next().work.owner == bob.user


def test_a_hand_in_does_not_wait_for_the_expected_output(room, ann):
    assignment = room.assign(own_input="")
    assert "has no input yet" in room.try_send(ann, assignment, "hand-in").json()["detail"]
    room.teacher.says(f"/assignments/{assignment.id}/inputs/add", text0="x y x")
    assert "You can still hand in" in room.try_send(ann, assignment, "check").json()["detail"]
    room.send(ann, assignment, "hand-in", run=False)
    assert room.grade(ann, assignment) == ("", "On time, not scored yet")
    work()
    assert room.grade(ann, assignment) == ("100", "On time")


def test_both_sides_are_told_when_a_new_solution_does_not_fit_the_inputs(room, ann):
    assignment = room.assign()
    other = room.teacher.save(input_text="1", mapper="def mapper(key, value):\n    int(key)")
    page = room.edit(assignment, solution_from=f"configuration:{other['id']}")
    assert "runs on the inputs below" in page and "Add an input" in page
    work()
    assert "until your instructor mends" in room.try_send(ann, assignment, "check").json()["detail"]
    assert "no expected output yet" in ann.reads(f"/work/{room.send(ann, assignment, 'hand-in').id}")
    remove = f"/assignments/{assignment.id}/inputs/{assignment.cases.get().id}/delete"
    assert "Add another one first" in room.teacher.says(remove)
    room.teacher.says(f"/assignments/{assignment.id}/inputs/add", text0="1")
    assert "has been removed" in room.teacher.says(remove)


def test_hand_ins_have_some_room_beyond_the_quota(room, ann, monkeypatch):
    assignment = room.assign()
    ann.user.storage_mib = 0
    ann.user.save()
    assert room.try_send(ann, assignment, "check").status_code == 429
    monkeypatch.setattr(grading, "SPARE_BYTES", 2 * room.send(ann, assignment, "hand-in", run=False).footprint)
    assert [room.try_send(ann, assignment, "hand-in").status_code for _ in range(2)] == [200, 429]


@pytest.mark.parametrize("typed", [True, False])
def test_an_input_that_is_not_shown_does_not_lend_its_name(room, ann, typed):
    uploaded = {"input_text": None, "input_paths": [room.teacher.upload({f"{SECRET}.txt": b"x"})["path"]]}
    assignment = room.assign({"input_text": SECRET} if typed else uploaded, own_input="")
    assert SECRET not in "".join(pages_of(room, ann, assignment).values())
    room.edit(assignment, solution_from=f"configuration:{room.teacher.save(input_text=SECRET)['id']}")
    room.teacher.says(f"/assignments/{assignment.id}/inputs/add", text0="x y")
    pages = "".join(pages_of(room, ann, assignment).values())
    assert SECRET not in pages and f"{assignment.cases.get().path}/input.txt" in pages


def test_naming_every_file_of_a_folder_reads_the_folder(room, ann):
    shown = room.teacher.upload({"f/a.txt": b"a b", "f/b.txt": b"c"})["path"]
    other = room.teacher.upload({"g/y.txt": b"a e", "g/z.txt": b"c c"})["path"]
    assignment = room.assign({"input_text": None, "input_paths": [shown]})
    add = f"/assignments/{assignment.id}/inputs/add"
    assert "do not have the same names" not in room.teacher.says(add, path0=shown, hidden="")
    assert "do not have the same names" in room.teacher.says(add, path0=other, hidden="")

    def kept(*names, action="check"):
        paths = [f"{assignment.cases.first().path}/f/{name}.txt" for name in names]
        return room.send(ann, assignment, action, paths=paths, run=False).steps[0]["input_paths"]

    assert (kept("a"), kept("b", "a")) == (["/f/a.txt"], ["/f/b.txt", "/f/a.txt"])
    assert kept("a", "b", action="hand-in") == ["/f"]
    work()
    assert room.grade(ann, assignment)[0] == "100"
    room.teacher.says(add, path0=room.teacher.upload({f"h/{name}.txt": b"x" for name in "abc"})["path"])
    work()
    assert kept("a", "b") == ["/f/a.txt", "/f/b.txt"]


@pytest.mark.parametrize("clock", ["of one record", "of the whole run"])
def test_a_run_that_is_out_of_time_is_scored_only_the_second_time(room, ann, limit, monkeypatch, clock):
    assignment = room.assign()
    if clock == "of one record":
        limit(test_seconds=1, clock_factor=1)
    else:
        monkeypatch.setattr(running, "LEAST_SECONDS", 1)
        monkeypatch.setattr(running, "TIME_FACTOR", 0)
    handed_in = room.send(ann, assignment, "hand-in", mapper="import time\ndef mapper(key, value):\n    time.sleep(50)")
    assert room.grade(ann, assignment)[0] == "" and "tried once more" in ann.reads(f"/work/{handed_in.id}")
    pass_time(assignment, timedelta(minutes=1))
    lanes.retry_faults()
    work()
    assert room.grade(ann, assignment)[0] == "0" and "limit of 1 second" in ann.reads(f"/work/{handed_in.id}")


def test_a_gallery_entry_stays_withheld_from_students_and_the_invited(room, ann):
    invited = room.enrol(Person(), accept=False)
    room.teacher.says("/gallery/assign", course=room.slug, example="inverted-index")
    assignment = room.course.assignments.get()
    for source in ("example:concordance", f"configuration:{room.teacher.save()['id']}"):
        assert "has been saved" in room.edit(assignment, solution_from=source)
    for name in ("inverted-index", "concordance"):
        assert [x.web.get("/", {"example": name}).status_code for x in (ann, invited, room.teacher)] == [422, 422, 200]


def test_the_grades_keep_a_student_ids_zeros(room, ann):
    room.course.memberships.filter(user=ann.user).update(student_id="007123")
    assert room.grades(room.url)[ann.user.username]["Student ID"] == "007123"


def test_no_name_acts_as_a_formula_in_the_grades(room, ann):
    assignment = room.assign(title='=SUM(1,2)\t"x"')
    room.course.memberships.filter(user=ann.user).update(name="@cmd\t=1+1", student_id="-2+3")
    for address in (room.url, f"/assignments/{assignment.id}"):
        row = room.grades(address)[ann.user.username]
        assert (row["Name"], row["Student ID"]) == ("'@cmd =1+1", "'-2+3")
    assert '\'=SUM(1,2) "x" (%)' in room.grades(room.url)[ann.user.username]


@pytest.mark.parametrize("name", ["inverted-index", "join", "road-accidents"])
def test_a_gallery_entry_becomes_an_assignment(room, ann, name):
    entry = entry_named(name)
    room.enrol(Person(), "assistant").web.post("/gallery/assign", {"course": room.slug, "example": name})
    assert not room.course.assignments.exists()
    room.teacher.says("/gallery/assign", course=room.slug, example=name)
    work()
    assignment = room.course.assignments.get()
    assert assignment.brief == entry.task
    assert len({(case.expected_root / "part-r-00000").read_text() for case in assignment.cases.all()} - {""}) == 2
    assert ann.web.get("/", {"example": name}).status_code == 422
    assert f"?example={name}" not in ann.web.get("/gallery").content.decode()
    *earlier, last = (
        {"step_name": step.name, "mapper": step.mapper, "reducer": step.reducer, "paths": step.inputs}
        | {"sort": step.sort, "skip_header": step.skip_header, "params": step.params}
        for step in entry.pipeline.steps
    )
    room.send(ann, assignment, "hand-in", *earlier, **last)
    assert room.grade(ann, assignment)[0] == "100"
