"""Course programs in C# run unchanged."""

import subprocess

import pytest

from tests.support import catalogue
from webmapreduce.languages.catalogue import Catalogue
from webmapreduce.model.job import Role


@pytest.fixture
def run(run_in):
    return run_in("csharp")


def mapper_doing(statements):
    return f"namespace WMR {{ class Mapper {{ void map(string key, string value) {{\n{statements}\n}} }} }}"


def summing_reducer():
    return catalogue().named("csharp").starter(Role.REDUCER)


def test_the_old_api(run):
    mapper = """
        using System;
        using System.Text.RegularExpressions;
        namespace WMR {
            class Mapper {
                public static void map(String key, String value) {
                    int unused;
                    foreach (Match word in Regex.Matches(key, @"\\w+")) Wmr.emit(word, 1.5);
                    Wmr.emit('é', true);
                }
            }
        }
    """
    reducer = """
        namespace WMR {
            public class Reducer {
                public void reduce(string key, WmrIterator values) {
                    string all = "";
                    foreach (string value in values) all += value + (values.hasNext() ? "," : ".");
                    Wmr.emit(key, all);
                }
            }
        }
    """
    assert run("a, b, a", mapper, reducer).output == "a\t1.5,1.5.\nb\t1.5.\né\tTrue.\n"


@pytest.mark.parametrize(
    ("statement", "says"),
    [
        ("Wmr.emit(key, int.Parse(value));", "not a number"),
        ("Wmr.emit(key, key.Split(',')[3]);", "how many fields"),
        ("string none = null; Wmr.emit(key, none.Length);", "NullReferenceException"),
        ("Wmr.emit(key, 1 / value.Length);", "DivideByZeroException"),
        ('Wmr.emit(key, "\\n");', "line break"),
        ("int number = value;", "int.Parse"),
        ("Console.WriteLine(key);", "using System;"),
    ],
)
def test_a_slip_is_explained_at_its_line(run, statement, says):
    outcome = run("k", mapper_doing(f'Wmr.count("calls");\n{statement}\nWmr.count("ends");'), summing_reducer())
    assert says in outcome.error
    assert [line.number for line in outcome.result.failure.lines] == [3]


def test_endless_recursion_is_named(run):
    assert "StackOverflow" in run("k", mapper_doing("map(key, value); Wmr.emit(1, 1);"), summing_reducer()).error


def test_a_site_adds_libraries(run, tmp_path):
    folder = tmp_path / "languages/csharp"
    folder.mkdir(parents=True)
    for name, number in (("Two", 2), ("Three", 3)):
        (folder / f"{name}.cs").write_text(f"public class {name} {{ public static int Get() => {number}; }}")
        subprocess.run(["mcs", "-target:library", f"{name}.cs"], cwd=folder, check=True)
    (folder / "language.toml").write_text('based_on = "csharp"\nlibraries = ["{here}/Two.dll", "{here}/Three.dll"]')
    run.languages = Catalogue(folder.parent, tmp_path / "cache")
    assert run("k", mapper_doing("Wmr.emit(key, Two.Get() * Three.Get());"), summing_reducer()).output == "k\t6\n"
