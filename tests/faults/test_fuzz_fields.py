"""Paths, pipeline files and the workbench's form: whatever is sent is used rightly, or refused in words."""

import contextlib
import json
import random
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.faults.fuzzing import FACTOR, examples, joined, mutated
from tests.support import ROOT
from tests.web.people import JOB, Person
from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.limits import Limits
from webmapreduce.pipelines import files
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.locations import RemotePath, locate
from webmapreduce.web.datasets import tree

ODD = ["\0", "\n", "\ud800", "\udc80", "\u202e", " ", "\\", "%", "#", "é", "n" * 300]


@pytest.fixture(scope="module")
def ann():
    ann = Person()
    ann.upload({"books/a": b"mine", "books/old/b": b"mine"})
    return ann


@pytest.fixture(scope="module")
def bobs():
    return Person().upload({"books/a": b"secret", "books/b": b"secret"})["path"]


@examples(50)
@given(st.integers(0, 3), joined(["/", "/", "/..", "/.", "/a", "/old", "/b", "/books", "hdfs:", "/etc", *ODD], 5))
def test_no_path_leads_outside_the_users_own_files(ann, bobs, start, rest):
    path = [f"{ann.home}/data/books", f"{ann.home}/data", ann.home, bobs][start] + rest
    try:
        assert {Path(file.location).read_text() for file in tree.files_at(ann.user, tree.tidy(path))} == {"mine\n"}
    except InputError as error:
        assert str(error).isprintable()
    sendable = path.encode(errors="surrogatepass")
    offered = ann.web.get("/datasets/complete", {"path": sendable}).json()["paths"]
    assert all(each.startswith(ann.home) for each in offered)


@examples(50)
@given(joined(["/", "a", ".", "hdfs://", "s3://", ":", "?", *ODD], 5))
def test_any_location_is_remote_or_is_listed_or_refused(tmp_path, location):
    place = locate(location)
    if isinstance(place, RemotePath):
        assert locate(str(place)) == place
        assert str(place).rstrip("/") == location.rstrip("/")
    else:
        with contextlib.suppress(InputError):
            assert list_files(locate(f"{tmp_path}/a{location}"), location) == []


HUGE = "0x" + "f" * 4000
TOML_PIECES = [*"\"'[]{}=.,\n#-0", "'''", "[[step]]\n", "[step.params]\n", "[[step.files]]\n", "\\u0000", "\\u001b"]
TOML_PIECES += ["step:", "nan", "1979-05-27", HUGE, "9" * 5000, "[" * 2000, "a." * 500, "\nformat = 0\n"]
TOML_PIECES += [f"\n{key} = {value}\n" for key in files.STEP_KEYS for value in ('"\\u0000\\n"', HUGE)]
TOML_PIECES += [f"\nparams.a = {HUGE}\n", '\nparams."a\\nb" = 1\n', "\nfiles.a = ''\n"]


def test_any_damage_to_a_pipeline_file():
    chance = random.Random(1 if FACTOR == 1 else None)
    texts = [path.read_text() for path in sorted(ROOT.glob("src/webmapreduce/gallery/entries/*/pipeline.toml"))]
    used = 0
    for _ in range(1000 * FACTOR):
        try:
            text = mutated(chance.choice(texts), TOML_PIECES, chance)
            pipeline = files.parse(text, "p.toml", lambda name: "code")
            pipeline.check(Limits())
        except WmrError as error:
            assert str(error).isprintable()
            assert len(str(error)) < 1000
        else:
            assert files.parse(files.dump(pipeline), "p.toml", None) == pipeline
            used += 1
    assert used


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ('mapper_file = "\\u0000"', "mapper_file is not the name of a file"),
        ('mapper = "m"\nencoding = "\\u001b[2J"', r'"\x1b[2J" is not known'),
        (f"[{'k' * 5000}]\n" * 2, "twice (at line 5"),
    ],
    ids=["NUL", "escape", "long key"],
)
def test_an_odd_pipeline_file_gets_a_short_and_plain_message(line, says):
    with pytest.raises(InputError) as caught:
        files.parse(f"[[step]]\ninput = 'in'\nmap_only = true\n{line}", "p.toml", open)
    assert says in str(caught.value)
    assert len(str(caught.value)) < 400


@pytest.mark.parametrize("name", ["a\0", "a\ud800"], ids=ascii)
def test_a_path_that_no_file_can_have_is_refused(name):
    with pytest.raises(InputError, match="no file can have that name"):
        list_files(Path(name), name)


leaves = st.sampled_from([None, True, 0, -1, 2, 2**63, 1.5, 1e400, "", "a", "a = b", "step:a", "/shared", "text", *ODD])
values = st.recursive(
    leaves, lambda x: st.lists(x, max_size=2) | st.dictionaries(st.sampled_from(["a", "", *ODD]), x, max_size=2)
)
STEP_FIELDS = ["step_name", "language", "mapper", "reducer", "map_only", "combiner", "combine_with_reducer", "maps"]
STEP_FIELDS += ["reduces", "sort", "skip_header", "params", "side_files", "repeat", "until_zero", "inputs"]
FIELDS = [*STEP_FIELDS, "name", "engine", "course", "steps", "kind", "content"]


def save(person, changes):
    def changed(fields):
        return fields | {name: value for name, value in changes.items() if name in fields}

    step = dict.fromkeys(STEP_FIELDS, "") | JOB | {"sort": "alphabetic"}
    step["inputs"] = [changed({"kind": "path", "content": f"{person.home}/data/books"})]
    job = json.dumps(changed({"name": "Saved", "engine": "", "course": "", "steps": [changed(step)]}))
    return person.web.post("/send", {"action": "save", "job": job}, headers={"Accept": "application/json"})


@examples(80)
@given(st.dictionaries(st.sampled_from(FIELDS), values, max_size=2))
def test_any_form_is_saved_so_that_it_opens_again_or_is_refused(ann, changes):
    response = save(ann, changes)
    assert response.status_code in (200, 422) if changes else response.status_code == 200
    if response.status_code == 200:
        saved = ann.user.configurations.latest("id")
        exported = ann.web.get(f"/configurations/{saved.id}/pipeline.toml").getvalue().decode()
        assert len(tomllib.loads(exported)["step"]) == 1
