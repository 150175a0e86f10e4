"""C programs written for WebMapReduce 2.0 run unchanged, and their faults are explained."""

import pytest

MAPPER = '#include "wmr.h"\nvoid mapper(char *key, char *value) {\n%s\n}\n'
REDUCER = '#include "wmr.h"\nvoid reducer(char *key, wmr_handle h) { wmr_emit(key, wmr_get_val(h)); }\n'


def test_old_programs_write_into_their_arguments_and_ignore_warnings(run_in):
    mapper = """
        #include "wmr.h"
        typedef int bool;
        static calls;
        write(char *word) { wmr_emit(word, "2,3"); return; }
        void mapper(char* key, char* val) {
            char *word;
            while ((word = strsep(&key, " ")) != NULL) write(word);
            later(strtok(val, ";"));
        }
        int later(char *word) { if (word) write(word); }
        int main() { return 1; }
    """
    reducer = """
        #include "wmr.h"
        #include <math.h>
        void reducer(char* key, wmr_handle h) {
            char *val, text[20];
            unsigned char *loose = text;
            int sum = 0;
            key[0] = toupper(key[0]);
            while ((val = wmr_get_val(h)) != NULL) {
                sum += atoi(strtok(val, ","));
                sum += atoi(strtok(NULL, ","));
            }
            sprintf(loose, "%d %.1f", sum, log10(sum));
            if (wmr_get_val(h) == NULL) wmr_emit(key, text);
        }
    """
    assert run_in("c")("a b a\tc;d\nb\n", mapper, reducer).output == "A\t10 1.0\nB\t10 1.0\nC\t5 0.7\n"


@pytest.mark.parametrize(
    ("statement", "says", "line"),
    [
        ('wmr_emit(key, "a\\nb");', "line break", 3),
        ("wmr_emit(key);", "a string or a number", 3),
        ("strlenn(key);", "Check its spelling", 3),
        ("int x = 1 wmr_emit(key, value);", "missing semicolon", 3),
        ("wmr_emit(key, malloc(1L << 40));", "more memory than the limit", None),
        ("abort();", "SIGABRT", None),
    ],
)
def test_a_fault_is_explained(run_in, statement, says, line):
    outcome = run_in("c")("k\n", MAPPER % statement, REDUCER, test=True)
    assert says in outcome.error
    assert [each.number for each in outcome.result.failure.lines] == ([line] if line else [])


def test_what_was_printed_before_a_crash_is_in_the_log(run_in):
    outcome = run_in("c")("k\n", MAPPER % 'printf("got here"); wmr_emit(key, (char *)1);', REDUCER, test=True)
    assert "SIGSEGV" in outcome.error
    assert "got here" in outcome.log


def test_numbers_can_be_emitted_and_arguments_lengthened(run_in):
    statements = 'strcat(key, "!!"); wmr_emit(key, strlen(key)); wmr_emit(key[0], -1); wmr_emit(0.5, value);'
    assert run_in("c")("ab\tv\nc\n", MAPPER % statements, REDUCER).output == "0.5\t\na\t-1\nab!!\t4\nc\t-1\nc!!\t3\n"
