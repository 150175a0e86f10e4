"""Programs in Cloud MapReduce's style run once their driver is removed."""

import pytest

from tests.support import catalogue
from webmapreduce.model.job import Role

NESTED = """
import com.acnlabs.CloudMapReduce.mapreduce.*;
import com.acnlabs.CloudMapReduce.performance.PerformanceTracker;

public class Lengths {
    public static class Map implements Mapper {
        public void map(String key, String value, OutputCollector output, PerformanceTracker perf) throws Exception {
            long start = perf.getStartTime();
            output.collect("" + value.length(), value);
            perf.stopTimer("mapping", start);
            perf.incrementCounter("characters", value.length());
        }
    }

    private class Reduce implements Reducer<StringBuilder> {
        public StringBuilder start(String key, OutputCollector output) throws IOException {
            return new StringBuilder();
        }
        public void next(String key, String value, StringBuilder state, OutputCollector output,
                PerformanceTracker perf) throws Exception {
            state.append("<" + value + ">");
        }
        public void complete(String key, StringBuilder state, OutputCollector output) throws Exception {
            output.collect(key, state.toString());
        }
        public long getSize(StringBuilder state) throws Exception {
            return state.length();
        }
    }
}
"""


@pytest.fixture
def cloud(run_in):
    return run_in("java-cloud")


def test_one_source_with_nested_classes_serves_as_both_programs(cloud):
    outcome = cloud("a\tb\nxyz\nq\t\n", NESTED, NESTED)
    assert outcome.output == "2\t<q\t>\n3\t<a\tb><xyz>\n"
    assert outcome.result.measures.counters == {"characters": 8}
    assert outcome.result.measures.timers["mapping"].count == 3


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("class Lengths", "class Lengths extends MapReduceApp", 'Remove its import, "extends MapReduceApp"'),
        ("implements Mapper {", "implements Mapper { Map(S3FileSystem files) {}", "the code that downloads files"),
    ],
    ids=["MapReduceApp", "S3FileSystem"],
)
def test_what_to_remove_is_explained(cloud, old, new, says):
    assert says in cloud("k\n", NESTED.replace(old, new), NESTED).error


def test_the_key_is_the_name_of_the_records_file(run_in):
    mapper = """
    class Files implements Mapper {
        public void map(String key, String value, OutputCollector output, PerformanceTracker perf) {
            output.collect(key, "1");
        }
    }"""
    reducer = catalogue().named("java-cloud").starter(Role.REDUCER)
    assert run_in("java-cloud")({"a.txt": "x\ny", "deep/é.txt": "z"}, mapper, reducer).output == "a.txt\t2\né.txt\t1\n"
