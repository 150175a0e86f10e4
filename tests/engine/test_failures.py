"""A failure names the program, the student's line and the record."""

import pytest

from webmapreduce.model.errors import SourceLine

ROWS = "".join(f"row{number}\n" for number in range(1, 10))


def acting_on_row7(role, statement):
    return f"import os, ctypes\ndef {role}(key, value):\n if key == 'row7':\n  {statement}\n Wmr.emit(key, 1)\n"


def test_an_exception_shows_the_students_frames_and_no_others(run_both):
    mapper = "import json\ndef parse(text):\n    return json.loads(text)\ndef mapper(key, value):\n    parse(key)\n"
    failure = run_both({"a.txt": "1\n2\n", "b.txt": "3\r\n4\r\n5\r\noops\tx\r\n6\r\n"}, mapper).result.failure
    assert failure.message.startswith("The mapper failed with JSONDecodeError: Expecting value")
    assert failure.program == "mapper"
    assert failure.lines == (SourceLine(3, "return json.loads(text)"), SourceLine(5, "parse(key)"))
    assert failure.record == 'line 4 of in/b.txt: "oops\\tx"'


@pytest.mark.parametrize(("role", "record"), [("mapper", 'line 7 of in/data.txt: "row7"'), ("reducer", 'key "row7"')])
@pytest.mark.parametrize(
    ("statement", "says"),
    [
        ("{}['lost']", "failed with KeyError: 'lost'\n  at line 4"),
        ("sys.exit()", "failed with SystemExit\n  at line 4"),
        ("exit(0)", "failed with SystemExit: 0\n  at line 4"),
        ("os._exit(0)", "exited early, with status 0"),
        ("ctypes.string_at(0)", "crashed with SIGSEGV"),
        ("Wmr.emit('k', 'up\\ndown')", 'line break in it: key "k", value "up\\ndown"\n  at line 4'),
        ("Wmr.emit('k', 'a\\nb\\rc')", 'line break in it: key "k", value "a\\nb\\rc"\n  at line 4'),
        ("Wmr.emit('k', chr(0xD800))", 'invalid UTF-8 in it: key "k", value "\\xed\\xa0\\x80"\n  at line 4'),
        ("os.write(4, b'nonsense\\n')", "wrote to a file descriptor that is not its own"),
    ],
)
def test_each_way_to_fail(run_both, role, record, statement, says):
    error = run_both(ROWS, **{role: acting_on_row7(role, statement)}).error
    assert error.startswith(f"The {role} ")
    assert says in error
    assert record in error or "descriptor" in says


def test_a_tab_in_a_key_is_refused_from_the_mapper_only(run_both):
    statement = "Wmr.emit('x\\ty', 2)"
    error = run_both(ROWS, acting_on_row7("mapper", statement)).error
    assert 'a tab in its key: key "x\\ty", value "2"\n  at line 4' in error
    assert run_both("row7", reducer=acting_on_row7("reducer", statement)).output == "x\ty\t2\nrow7\t1\n"


def test_a_bad_pair_cannot_be_caught(run_both):
    mapper = "def mapper(key, value):\n try: Wmr.emit('\\n', 1)\n except BaseException: pass"
    assert "line break" in run_both("x", mapper).error


def test_a_crash_that_depends_on_earlier_records_is_found_in_a_large_input(run):
    mapper = """
        import os
        seen = []
        def mapper(key, value):
            seen.append(key)
            if len(seen) == 333_333:
                os._exit(3)
    """
    error = run("".join(f"{n}\n" for n in range(1, 400_000)), mapper, maps=1).error
    assert 'status 3.\n  while handling line 333333 of in/data.txt: "333333"' in error


def test_errors_in_a_large_input_name_their_record_and_key(run):
    text = "".join(f"{n}\n" for n in range(1, 400_000))
    mapper = "def mapper(key, value): 1 / (int(key) - 390_001)"
    assert 'line 390001 of in/data.txt: "390001"' in run(text, mapper, maps=4).error
    assert 'the key "390001"' in run(text, reducer=mapper.replace("mapper", "reducer"), reduces=2).error


@pytest.mark.parametrize(
    ("reducer", "says", "hint"),
    [
        ("\ndef reducer(k, v)\n    pass", "cannot run: SyntaxError: expected ':'\n  at line 2", ""),
        ("def reducer(k, v):\n    print k", "SyntaxError: Missing parentheses", "Python 2"),
        ("def reducer(k, v):\npass", "IndentationError", "Indent"),
        ("def reduce(k, v): pass", 'no function named "reducer"', "def reducer(key, values)"),
        ("def reducer(k, v): pass\0", "null bytes", ""),
    ],
)
def test_a_reducer_that_cannot_be_built_fails_before_any_mapping(run, reducer, says, hint):
    outcome = run("x", reducer=reducer)
    assert says in outcome.error
    assert hint in outcome.result.failure.hint
    assert outcome.result.tasks == ()


@pytest.mark.parametrize(
    ("mapper", "says"),
    [
        ("\ndef mapper(line): pass", "at line 2: def mapper(line): pass"),
        ("def mapper(k, v): 0 + k", "always strings"),
        ("def mapper(k, v): int(k)", "header row"),
        ("def mapper(k, v): emit(k, v)", "Wmr.emit(key, value)"),
        ("def mapper(k, v): input()", "the keyboard"),
        ("def mapper(k, v): mapper(k, v)", "RecursionError"),
        ("import django\ndef mapper(k, v): pass", "standard library only"),
        ("import Wmr\ndef mapper(k, v): pass", "needs no import"),
        ("def reducer(k, v): pass", "are the two swapped?"),
        ("mapper = 3", 'no function named "mapper"'),
    ],
)
def test_common_slips(run, mapper, says):
    assert says in run("age", mapper).error


def test_a_long_record_and_a_long_message_are_cut(run):
    error = run("x" * 100_000, "def mapper(key, value): raise ValueError(key)").error
    assert len(error) < 1500
    assert '..." (97.7 KiB)' in error


def test_a_bad_pair_that_a_second_run_does_not_repeat_is_still_shown(run):
    mapper = "import os\ndef mapper(key, value): Wmr.emit(1, 1); Wmr.emit(key, 'a\\nb' * FIRST_RUN)"
    # Only the first run of a test is traced.
    mapper = mapper.replace("FIRST_RUN", "(sys._getframe(1).f_code.co_name == 'traced')")
    assert 'line break in it: part of it is "b"' in run("k", mapper, test=True).error


def test_an_error_in_a_file_that_is_both_programs_blames_the_mapper(run):
    assert {run("x", "(", "(").result.failure.program for _ in range(8)} == {"mapper"}
