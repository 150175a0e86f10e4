"""Programs from a Hadoop textbook run whole, and what cannot work here is explained."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import WMR, catalogue, need
from webmapreduce.model.job import Role

TEXTBOOK = """\
package edu.example.lab;

import java.io.IOException;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.*;

public class WordCount extends Configured implements Tool {
    enum Seen { WORDS }

    public static class Map extends Mapper<Object, Text, Text, IntWritable> {
        private static final IntWritable ONE = new IntWritable(1);
        private final Text word = new Text();

        public void map(Object key, Text line, Context context) throws IOException, InterruptedException {
            for (String each : line.toString().split(" ")) {
                word.set(each);
                context.write(word, ONE);
                context.getCounter(Seen.WORDS).increment(1);
            }
            context.getCounter("Seen", "lines").increment(1);
        }
    }

    public static class Reduce extends Reducer<Text, IntWritable, Text, IntWritable> {
        public void reduce(Text word, Iterable<IntWritable> counts, Context context)
                throws IOException, InterruptedException {
            int total = 0;
            for (IntWritable count : counts) total += count.get();
            context.write(word, new IntWritable(total));
        }
    }

    public int run(String[] arguments) throws Exception {
        String[] paths = new GenericOptionsParser(getConf(), arguments).getRemainingArgs();
        Job job = Job.getInstance(getConf(), "words");
        job.setJarByClass(WordCount.class);
        job.setMapperClass(Map.class);
        job.setCombinerClass(Reduce.class);
        job.setReducerClass(Reduce.class);
        FileInputFormat.addInputPath(job, new Path(paths[0]));
        FileOutputFormat.setOutputPath(job, new Path(paths[1]));
        return job.waitForCompletion(true) ? 0 : 1;
    }

    public static void main(String[] arguments) throws Exception {
        System.exit(ToolRunner.run(new Configuration(), new WordCount(), arguments));
    }
}
"""
IMPORTS = "import org.apache.hadoop.io.*; import org.apache.hadoop.mapreduce.*;\n"
THROWS = "throws IOException, InterruptedException"
POINT = "class Point implements Writable { public void write(DataOutput o) {} public void readFields(DataInput i) {} }"


@pytest.fixture
def hadoop(run_in):
    return run_in("java-hadoop")


def mapper(types, body="", more=""):
    return f"""{IMPORTS}class M extends Mapper<LongWritable, Text, {types}> {{
        protected void map(LongWritable at, Text line, Context context) {THROWS} {{ {body} }}
        {more}
    }}"""


def test_one_file_with_its_driver_is_mapper_combiner_and_reducer(hadoop):
    outcome = hadoop("to be é\nbe to be\n", TEXTBOOK, TEXTBOOK, combiner=TEXTBOOK)
    assert outcome.output == "be\t3\nto\t2\né\t1\n"
    assert outcome.result.measures.counters == {"Seen.WORDS": 6, "Seen.lines": 2}
    (note,) = outcome.result.notes
    assert "main is ignored" in note
    assert outcome.log == ""


@pytest.mark.parametrize("maps", [1, 3])
def test_the_key_is_the_offset_and_numbers_sort_as_numbers(hadoop, maps):
    lines = [f"é\t😀{n}\n" for n in range(30_000)]
    expected, offset = [], 0
    for line in lines:
        expected.append(f"{offset}\t{line}")
        offset += len(line.encode())
    source = f"""{IMPORTS}class M extends Mapper<LongWritable, Text, LongWritable, Text> {{}}
        class R extends Reducer<LongWritable, Text, LongWritable, Text> {{}}"""
    outcome = hadoop("".join(lines), source, source, maps=maps)
    assert outcome.output == "".join(expected)
    assert outcome.result.notes[0].startswith("M does not override map")


def test_fractions_null_inherited_types_and_an_output_that_prints_itself(hadoop):
    body = "context.write(new DoubleWritable(Double.parseDouble(line.toString())), new FloatWritable(0.1f));"
    source = f"""{mapper("DoubleWritable, FloatWritable", body)}
    record Pair(double key, float value) {{}}
    abstract class Base<K> extends Reducer<K, FloatWritable, Pair, NullWritable> {{}}
    class R extends Base<DoubleWritable> {{
        protected void reduce(DoubleWritable key, Iterable<FloatWritable> values, Context context) {THROWS} {{
            context.write(new Pair(key.get(), values.iterator().next().get()), NullWritable.get());
        }}
    }}"""
    expected = "".join(f"Pair[key={key}, value=0.1]\t\n" for key in ("-2.5", "9.0", "1.0E10"))
    assert hadoop("1e10\n9\n-2.5\n", source, source).output == expected


def test_setup_sees_each_file_and_the_parameters(hadoop):
    hooks = f"""String file; int lines;
    protected void setup(Context context) {{
        file = ((org.apache.hadoop.mapreduce.lib.input.FileSplit) context.getInputSplit()).getPath().getName();
        lines = context.getConfiguration().getInt("first.line", 0);
    }}
    protected void cleanup(Context context) {THROWS} {{
        String byDefault = new org.apache.hadoop.conf.Configuration().get("fs.defaultFS");
        String unasked = context.getConfiguration().get("fs.defaultFS");
        context.write(new Text(file), new Text(lines + " " + file.equals(Wmr.source()) + " " + byDefault + unasked));
    }}"""
    data = {"a:b #%20é?.txt": "x\ny\n", "c.txt": "z\n"}
    outcome = hadoop(data, mapper("Text, Text", "lines++;", hooks), None, maps=1, params={"first.line": "10"})
    assert outcome.output == "a:b #%20é?.txt\t12 true file:///null\nc.txt\t11 true file:///null\n"
    assert outcome.log == ""


OLD = """import org.apache.hadoop.io.*; import org.apache.hadoop.mapred.*;
class M extends MapReduceBase implements Mapper<LongWritable, Text, Text, Text> {
    public void map(LongWritable at, Text line, OutputCollector<Text, Text> output, Reporter reporter) {}
}"""
SLIPS = {
    "old API": (OLD, "old API"),
    "own Writable": (mapper("Text, Point") + POINT, "Point cannot go from mapper to reducer"),
    "undeclared": (mapper("Text, Writable", "context.write(line, new Point());") + POINT, "Point cannot go from"),
    "input types": (IMPORTS + "class M extends Mapper<Text, Text, Text, Text> {}", "Mapper<LongWritable, Text, ...>"),
    "two": (mapper("Text, Text") + "class N extends Mapper {}", "has M and N"),
    "run": (mapper("Text, Text", more="public void run(Context context) {}"), "overrides run"),
    "cache": (mapper("Text, Text", "context.getCacheFiles();"), "Wmr.file(name)"),
    "mismatch": (mapper("Text, Text", "context.write(line, line);"), 'takes LongWritable, and was given "k"'),
    "unwrapped": (mapper("Text, Text", 'context.write("k", line);'), "new Text(word)"),
    "bytes": (mapper("Text, Text", "context.write(line, new Text(new byte[] {-61}));"), "invalid UTF-8"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_what_cannot_work_is_explained(hadoop, slip):
    source, says = SLIPS[slip]
    assert says in hadoop("k\n", source, catalogue().named("java-hadoop").starter(Role.REDUCER)).error


def test_java_stays_the_default_and_points_here(run_in):
    assert catalogue().of_file(Path("WordCount.java")).id == "java"
    assert "java-hadoop" in run_in("java")("k\n", TEXTBOOK, TEXTBOOK).error


def doctor(tmp_path, **env):
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path), **env}
    return subprocess.run([WMR, "doctor", "java-hadoop"], env=env, capture_output=True, text=True).stdout


def test_without_maven_the_doctor_says_what_to_install(tmp_path):
    (tmp_path / "javac").symlink_to(need(shutil.which("javac"), "javac"))
    assert "absent   Java, Hadoop style (java-hadoop)\n         It needs mvn. Install" in doctor(
        tmp_path, PATH=tmp_path
    )


def test_when_maven_cannot_fetch_the_doctor_says_why_and_nothing_is_kept(tmp_path):
    need(shutil.which("javac") and shutil.which("mvn"), "javac and mvn")
    (tmp_path / "offline.xml").write_text(
        f"<settings><offline>true</offline><localRepository>{tmp_path}/empty</localRepository></settings>"
    )
    (tmp_path / "webmapreduce/.mvn").mkdir(parents=True)  # Maven looks for this above the folder that it runs in
    (tmp_path / "webmapreduce/.mvn/maven.config").write_text(f"--settings={tmp_path}/offline.xml")
    printed = doctor(tmp_path)
    assert "absent   Java, Hadoop style (java-hadoop)\n         Maven could not fetch org.apache.hadoop" in printed
    assert "[ERROR]" in printed
    assert [path.name for path in (tmp_path / "webmapreduce/maven").iterdir()] == ["lock"]
