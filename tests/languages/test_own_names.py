"""A program keeps its own `param`, `file` and `source`, beside the job's.

Each reducer emits its own three, then the parameter that its key names, the source's name and a side file's line.
"""

import pytest

from tests.support import catalogue
from webmapreduce.model.job import Role

SCHEME = """
    (define param "p") (define (file) "f") (define source "s")
    (define (reducer key values)
      (%s (string-append param (file) source)
          (string-append (wmr-param key) "[" (wmr-source) "]" (car (file->lines (wmr-file "side"))))))
"""
REDUCERS = {
    "c": """
        #include "wmr.h"
        char *param = "p", *source = "s";
        char *file(void) { return "f"; }
        void reducer(char *key, wmr_handle values) {
            char own[9], line[9], given[99];
            fscanf(fopen(wmr_file("side"), "r"), "%8s", line);
            sprintf(own, "%s%s%s", param, file(), source);
            sprintf(given, "%s[%s]%s", wmr_param(key, NULL), wmr_source(), line);
            wmr_emit(own, given);
        }
    """,
    "cpp": """
        #include <fstream>
        using namespace std;
        using namespace wmr;
        string param = "p", source = "s";
        string file(string name) { return name; }
        struct reducer {
            void reduce(string key, datastream values) {
                string line;
                ifstream(utility::file("side")) >> line;
                emit(param + file("f") + source, utility::param(key) + "[" + utility::source() + "]" + line);
            }
        };
    """,
    "csharp": """
        using System.IO;
        namespace WMR {
            class Reducer {
                string param = "p", source = "s";
                string file() { return "f"; }
                void reduce(string key, WmrIterator values) {
                    string line = new StreamReader(Wmr.file("side")).ReadLine();
                    Wmr.emit(param + file() + source, Wmr.param(key) + "[" + Wmr.source() + "]" + line);
                }
            }
        }
    """,
    "javascript": """
        const param = "p", source = "s", file = () => "f";
        function reducer(key, values) {
            const line = require("fs").readFileSync(Wmr.file("side"), "utf8").trim();
            Wmr.emit(param + file() + source, `${Wmr.param(key)}[${Wmr.source()}]${line}`);
        }
    """,
    "scheme-i": SCHEME % "wmr-emit",
    "scheme-f": SCHEME % "(lambda pair (list pair))",
}


@pytest.mark.parametrize("language", REDUCERS)
def test_a_reducer_with_its_own_names_has_parameters_and_side_files_but_no_source(run_in, language):
    programs = catalogue().named(language).starter(Role.MAPPER), REDUCERS[language]
    given = {"params": {"empty": "", "full": "é"}, "files": {"side": "ß"}}
    assert run_in(language)("empty full", *programs, **given).output == "pfs\t[]ß\npfs\té[]ß\n"
    assert 'no parameter named "absent"' in run_in(language)("absent", *programs, **given).error
