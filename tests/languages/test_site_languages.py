"""A site adds and adapts languages as docs/adding-a-language.md says, and builds are cached."""

import os
import re
import shutil
import subprocess

import pytest

from tests.live import LiveSite
from tests.support import COUNT_REDUCER, ROOT, WMR, Runner, eventually, need
from webmapreduce.languages import cache
from webmapreduce.languages.catalogue import Catalogue
from webmapreduce.languages.toolchain import Toolchain
from webmapreduce.model.job import Role
from webmapreduce.sandbox.kernel import landlock_abi

GUIDE = (ROOT / "docs/adding-a-language.md").read_text(encoding="utf-8")
PERL = dict(re.findall(r"^`([\w./]+)`\n\n```\w+\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL))
PYTHON_WITH_HELPERS, CPP_20 = re.findall(r"```toml\n(based_on.*?)```", GUIDE, re.DOTALL)


@pytest.fixture
def drop(tmp_path, sandbox):
    """Drops a language into the data folder, and returns a runner for it."""

    def dropped(name, files):
        for path, text in files.items():
            (tmp_path / "data/languages" / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "data/languages" / name / path).write_text(text)
        languages = Catalogue(tmp_path / "data/languages", tmp_path / "cache")
        return Runner(sandbox, tmp_path, language=name, languages=languages)

    return dropped


def doctor(tmp_path, name):
    env = os.environ | {"WMR_DATA": str(tmp_path / "data")}
    return subprocess.run([WMR, "doctor", name], env=env, capture_output=True, text=True).stdout


def test_the_guide_builds_perl_from_nothing(drop, tmp_path):
    need(shutil.which("perl"), "perl")
    run = drop("perl", PERL)
    assert "ok       Perl (perl)" in doctor(tmp_path, "perl")
    mapper, reducer = PERL["starter/mapper.pl"], PERL["starter/reducer.pl"]
    text = "".join(f"à w{n}\n\n" for n in range(30_000))
    assert run(text, mapper, reducer, test=True).output.endswith("w9999\t1\nà\t30000\n")
    many = "sub mapper { emit('k', $_) for 1..50000 }"
    assert run("x", many, reducer, combiner=reducer).output == f"k\t{sum(range(50_001))}\n"
    error = run("1\n0\n", "sub mapper {\n  1 / $_[0];\n}", reducer).error
    assert 'division by zero\n  at line 2: 1 / $_[0];\n  while handling line 2 of in/data.txt: "0"' in error
    for test in (True, False):
        assert "at line 2: my = 1;" in run("x", "sub mapper {\nmy = 1;\n}", reducer, test=test).error


def test_a_site_offers_a_language_only_once_its_self_test_has_passed(drop, tmp_path):
    need(shutil.which("perl") and landlock_abi(), "perl and Landlock")
    drop("perl", PERL)
    drop("a-wrong", PERL | {"starter/reducer.pl": "sub reducer { emit('x', 0) }"})
    drop("a-absent", {"language.toml": 'based_on = "perl"\ntools = ["no-such-tool"]'})
    drop("a-broken", {"language.toml": 'based_on = "perl"\ncolour = "red"'})
    assert re.search("absent .*\n *It needs no-such-tool. On Debian", doctor(tmp_path, "a-absent"))
    assert re.search("PROBLEM .*\n.*language.toml cannot be used: .*colour", doctor(tmp_path, "a-broken"))
    for slip in (
        'libraries = ["/lost"]',
        'readable = ["{lost}"]',
        'build_error = "(?P<line>.)"',
        'hints = [{pattern = "(", say = ""}]',
    ):
        drop("a-slip", {"language.toml": f'based_on = "perl"\n{slip}'})
        assert "language.toml cannot be used" in doctor(tmp_path, "a-slip")
    with LiveSite(tmp_path) as site:
        ann = site.api("ann")
        sources = {"mapper": PERL["starter/mapper.pl"], "reducer": PERL["starter/reducer.pl"]}
        assert ann.output(ann.submit(wait=30, language="perl", **sources)) == "a\t1\nb\t2\n"
        for name in ("a-wrong", "a-absent", "a-broken"):
            assert ann.post("/api/jobs", json={"language": name, "input_text": "x", **sources}).status_code == 422
        eventually(lambda: "its self-test failed: Its word count gave" in site.printed())


def test_a_prelude_and_a_library_keep_the_students_line_numbers(drop):
    files = {
        "language.toml": PYTHON_WITH_HELPERS,
        "helpers.py": "from course import shout\n\n\ndef first(text):\n    return shout(text[0])",
        "lib/course.py": "shout = str.upper",
    }
    run = drop("python3", files)
    mapper = "def mapper(key, value):\n    Wmr.emit(first(key), 1)\n"
    assert run("ab\nac\n", mapper, COUNT_REDUCER).output == "A\t2\n"
    assert [line.number for line in run("\n", mapper).result.failure.lines] == [2]
    assert "at line 3: (" in run("x", mapper + "(").error
    assert "in the prelude that this site adds" in drop("python3", files | {"helpers.py": ")"})("x").error


def test_another_compiler_flag(drop):
    run = drop("cpp20", {"language.toml": CPP_20})
    need(not run.languages.named("cpp20").missing_tools, "g++")
    mapper = "class mapper { public: void map(std::string k, std::string) { wmr::emit(k.starts_with('a'), 1); } };"
    assert run("ab\nb\nac", mapper, run.languages.named("cpp20").starter(Role.REDUCER)).output == "0\t1\n1\t2\n"


def test_unchanged_code_is_not_built_again_and_a_changed_language_is(drop, monkeypatch):
    built, real = [], Toolchain.run
    monkeypatch.setattr(Toolchain, "run", lambda self, *a, **k: built.append(a[2]) or real(self, *a, **k))
    monkeypatch.setattr(cache, "BUILDS_KEPT", 5)
    files = {"language.toml": 'based_on="python3"\ncheck=[]\nprepare=[["{python}", "-V"]]\nbuild=[["{python}", "-V"]]'}
    run = drop("built", files)
    assert run("a\t1").output == run("a\t1", test=True).output == "a\t1\n"
    assert sorted(built) == ["Building the mapper", "Building the reducer", "Preparing Python 3"]
    assert run("a\t1", reducer=COUNT_REDUCER).output == "a\t1\n"
    assert built[3:] == ["Building the reducer"]
    run = drop("built", files | {"note.txt": "changed"})
    assert run("a\t1").output == "a\t1\n"
    assert len(built) == 7
    for number in range(4):
        run("a\t1", reducer=f"{COUNT_REDUCER}# {number}")
    assert len(list(run.languages.named("built").cache.glob("builds/*"))) == 5
