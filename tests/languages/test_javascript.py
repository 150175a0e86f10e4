"""Course programs in JavaScript run unchanged."""

import pytest

COPY_REDUCER = "const reducer = (key, values) => values.forEach((value) => Wmr.emit(key, value));"


@pytest.fixture
def run(run_in):
    return run_in("javascript")


def test_a_sloppy_script_gets_an_array_and_emits_any_type(run):
    mapper = """
        var mapper = function (key, value) {
            words = key.split(" ");
            for (i in words) with (Wmr) emit(words[i], 010);
        }
    """
    reducer = """
        function reducer(key, values) {
            print(require("path").basename("/a/" + key));
            Wmr.emit(key, [Array.isArray(values), values.length, typeof values[0], values[0] / 16, null]);
        }
    """
    outcome = run("a b a", mapper, reducer)
    assert outcome.output == "a\ttrue,2,string,0.5,\nb\ttrue,1,string,0.5,\n"
    assert outcome.log == "a\nb\n"


@pytest.mark.parametrize(
    ("source", "says", "lines"),
    [
        ("function f(s) {\n return s.match(/x/)[0];\n}\nfunction mapper(k) {\n f(k);\n}", "match() gives null", [2, 5]),
        ("function mapper(k) {\n Wmr.emit(k);\n}", "takes a key and a value", [2]),
        ("function mapper(k) {\n Wmr.emit(k, '\\n');\n}", "line break", [2]),
        ("function mapper(k) {\n mapper(k);\n}", "call stack", None),
        ("function mapper(k) { throw 'boom'; }", "boom", []),
        ("async function mapper(k) {}", "plain function", []),
        ("\nrequire('absent');", "Node's own modules", [2]),
    ],
)
def test_a_slip_is_explained_without_the_harness(run, source, says, lines):
    outcome = run("k", source, COPY_REDUCER, test=True)
    assert says in outcome.error
    assert "harness" not in outcome.error
    assert lines is None or [line.number for line in outcome.result.failure.lines] == lines


@pytest.mark.parametrize("item", ["n", "{ n }", "'word' + n"])
def test_a_growing_array_reaches_the_memory_limit(run, item):
    mapper = f"function mapper() {{ const all = []; for (let n = 0; ; n++) all.push({item}); }}"
    assert "more memory" in run("k", mapper, COPY_REDUCER, limits={"task_memory_bytes": 400 << 20}).error
