"""C++ programs written for WebMapReduce 2.0 run unchanged, and their faults are explained."""

import dataclasses
import subprocess

import pytest

from webmapreduce.languages.catalogue import Catalogue

MAPPER = "class mapper { public:\nvoid map(std::string key, std::string value) {\n%s\n} };\n"
REDUCER = """
    struct reducer {
        void reduce(const std::string& key, wmr::datastream& values) {
            for (std::string value; values >> value;) wmr::emit(key, value);
        }
    };
"""


def test_old_programs_use_the_utilities_and_emit_from_destructors(run_in):
    mapper = """
        #include <algorithm>
        #include "wmr.h"
        typedef wmr::utility u;
        struct last { ~last() { wmr::emit("global", 'g'); } } global;
        void show(std::string name, std::vector<std::string> fields) {
            std::stringstream all;
            for (int i = 0; i < fields.size(); i++) all << "[" << fields[i] << "]";
            wmr::emit(name, all.str());
        }
        class mapper {
        public:
            void map(std::string key, std::string value) {
                char *literal = "warning";
                std::transform(key.begin(), key.end(), key.begin(), tolower);
                wmr::emit<std::string, int>(key, u::stringToInt(" 12x") + u::stringToLong("x"));
                wmr::emit(1 / u::stringToDouble("3"), u::stringToFloat("1e7"));
                wmr::emit(u::toString<bool>(u::stringToBool("1")), u::fromString<short>("-4"));
                show("split", u::split(value, ','));
                show("splitString", u::splitString(value, ','));
                show("split_multi", u::split_multi(value, ", "));
            }
            ~mapper() { wmr::emit("member", true); }
        };
        int main() { return 1; }
    """
    assert run_in("cpp")("AB\t,a b,,c,\n", mapper, REDUCER).output.splitlines() == [
        "0.333333\t1e+07",
        "1\t-4",
        "ab\t12",
        "global\tg",
        "member\t1",
        "split\t[][a b][][c]",
        "splitString\t[][a b][][c]",
        "split_multi\t[a][b][c]",
    ]


def test_a_datastream_is_copyable_and_reads_whole_values(run_in):
    reducer = """
        using namespace std;
        double first(wmr::datastream copy) { double x; copy.get(x); return x; }
        class reducer {
        public:
            void reduce(string key, wmr::datastream values) {
                string whole;
                stringstream rest;
                wmr::emit(values.associated_key(), first(values));
                values >> whole >> rest;
                wmr::emit(whole, values.eof());
                values.get(rest);
                wmr::emit(rest.str(), values.eof());
            }
        };
    """
    outcome = run_in("cpp")("k\t1.5 2\nk\ta b\nk\tc d\nk\te\n", MAPPER % "wmr::emit(key, value);", reducer)
    assert outcome.output == "k\t1.5\na b\t0\nc de\t1\n"


@pytest.mark.parametrize(
    ("statement", "says", "line"),
    [
        ("std::stoi(key);", "failed with std::invalid_argument: stoi", None),
        ('throw "boom";', "failed with const char*: boom", None),
        ('wmr::emit(key, "a\\nb");', "line break", 3),
        ("wmr::emit(key, std::vector<int>());", "Emit a container's items", 3),
        ("string word;", "Write std:: before", 3),
    ],
)
def test_a_fault_is_explained(run_in, statement, says, line):
    outcome = run_in("cpp")("k\n", MAPPER % statement, REDUCER, test=True)
    assert says in outcome.error
    assert [each.number for each in outcome.result.failure.lines] == ([line] if line else [])


def test_the_flags_of_a_site_apply_and_the_header_stays_precompiled(run_in, tmp_path):
    (tmp_path / "site/cpp20").mkdir(parents=True)
    (tmp_path / "site/cpp20/language.toml").write_text('based_on = "cpp"\nflags = ["-std=c++20", "-lm"]')
    runner = dataclasses.replace(run_in("cpp"), language="cpp20")
    runner.languages = Catalogue(tmp_path / "site", tmp_path / "cache")
    assert runner("k\n", MAPPER % 'wmr::emit(key, key.starts_with("k"));', REDUCER).output == "k\t1\n"

    language = runner.languages.named("cpp20")
    (tmp_path / "program.cpp").write_text(MAPPER % "")
    command = [*language.command(language.build[0], role="mapper"), "-H", "-fsyntax-only"]
    headers = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert f"! {language.prepared}/wmr_program.hpp.gch" in headers
