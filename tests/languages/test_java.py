"""Java programs written for WebMapReduce 2.0 run unchanged, and what we add to them works."""

import pytest

from tests.support import need
from webmapreduce.sandbox.kernel import landlock_abi

COPY_REDUCER = """
class Reducer {
    public void reduce(String key, WmrIterator values) {
        for (String value : values) Wmr.emit(key, value);
    }
}
"""


@pytest.fixture
def java(run_in):
    return run_in("java")


def test_a_course_program_runs_unchanged(java):
    mapper = """
    import java.util.regex.Pattern;
    public class Mapper {
        public void mapper(String key, String value) throws IOException, InterruptedException {
            String line = new BufferedReader(new StringReader(key)).readLine();
            for (String word : Words.of(line)) Wmr.emit(word, word.length());
        }
    }
    class Words {
        static List<String> of(String line) { return Arrays.asList(Pattern.compile(" ").split(line)); }
    }
    """
    reducer = """
    class Reducer {
        public void reducer(String key, WmrIterator values) throws Exception {
            Iterator<String> iterator = values;
            Iterable<String> iterable = values;
            double sum = Integer.parseInt(iterator.next());
            for (String value : iterable) sum += Integer.parseInt(value);
            Wmr.emit(new StringBuilder(key), sum + " " + values.hasNext());
        }
    }
    """
    assert java("to be é to\n", mapper, reducer).output == "be\t2.0 false\nto\t4.0 false\né\t1.0 false\n"


def test_timers_threads_and_a_package_line(java):
    mapper = """
    /* From an IDE. */
    package lab.one;
    public class Mapper {
        static void map(String key, String value) {
            try (var timer = Wmr.timer("emitting")) {
                java.util.stream.IntStream.range(0, 20_000).parallel().forEach(n -> Wmr.emit(key, null));
            }
        }
    }
    """
    outcome = java("a\nb\n", mapper, COPY_REDUCER)
    assert outcome.output == "a\tnull\n" * 20_000 + "b\tnull\n" * 20_000
    assert outcome.result.measures.timers["emitting"].count == 2


def test_parameters_and_side_files_are_utf8_however_they_are_read(java):
    mapper = """
    import java.nio.file.*;
    class Mapper {
        void map(String key, String value) throws IOException {
            String path = Wmr.file("stop-words.txt");
            Wmr.emit("a", new Scanner(new File(path)).nextLine());
            Wmr.emit("b", new Scanner(Path.of(path)).nextLine());
            Wmr.emit("c", new BufferedReader(new FileReader(path)).readLine());
            Wmr.emit("d", Files.readAllLines(Path.of(path)) + " " + Files.lines(Path.of(path)).count());
            Wmr.emit("e", Wmr.param("my.word-1") + Wmr.param("empty", "?") + Wmr.param("absent", "!") + Wmr.source());
        }
    }
    """
    reducer = COPY_REDUCER.replace("emit(key, value)", "emit(key, value + Wmr.source())")
    given = {"params": {"my.word-1": "ß😀", "empty": ""}, "files": {"stop-words.txt": "é😀\n日本\n"}}
    output = java({"é.txt": "k"}, mapper, reducer, **given).output
    assert output == "a\té😀\nb\té😀\nc\té😀\nd\t[é😀, 日本] 2\ne\tß😀!é.txt\n"


@pytest.mark.parametrize(
    ("statement", "says"),
    [
        ("Wmr.param(key)", 'this job has no parameter named "k"'),
        ("Wmr.file(key)", 'this job has no side file named "k"'),
        ('new FileReader("words")', "at Wmr.file(name)"),
        ('new FileWriter(Wmr.file("words"))', "It cannot write files"),
    ],
)
def test_a_wrong_parameter_or_file_is_explained(java, statement, says):
    need(landlock_abi(), "a kernel with Landlock")
    mapper = f"class Mapper {{ void map(String key, String value) throws IOException {{ {statement}; }} }}"
    assert says in java("k\n", mapper, COPY_REDUCER, files={"words": "a"}).error


def test_a_failing_initialiser_runs_in_the_task_and_names_its_line(java):
    mapper = """\
    class Mapper {
        static int limit = Integer.parseInt("1.5");
        public void map(String key, String value) {}
    }
    """
    failure = java("k\n", mapper, COPY_REDUCER).result.failure
    assert failure.message.startswith("The mapper failed with NumberFormatException")
    assert [line.number for line in failure.lines] == [2]
    assert "Double.parseDouble" in failure.hint


def test_a_compiler_error_gets_a_hint(java):
    mapper = "class Mapper { void map(String key, String value) { int n = value; } }"
    failure = java("k\n", mapper, COPY_REDUCER).result.failure
    assert failure.message == "The mapper cannot run: incompatible types: String cannot be converted to int"
    assert "Integer.parseInt" in failure.hint


def test_an_endless_loop_names_its_line(java):
    mapper = """\
    class Mapper {
        public void map(String key, String value) {
            while (key != null) {}
        }
    }
    """
    failure = java("k\n", mapper, COPY_REDUCER, test=True, limits={"test_seconds": 1}).result.failure
    assert [line.number for line in failure.lines] == [3]
