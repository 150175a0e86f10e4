"""A Spark driver that stays up. Each line of input asks for a job, and a line of output gives its time."""

import json
import sys
import threading
import time
from pathlib import Path

import spark_rewrites
from pyspark import SparkConf, SparkContext

HERE = Path(__file__).parent
CORES = int(sys.argv[1])
SETTINGS = {
    "spark.master": f"local[{CORES}]",
    "spark.app.name": "bench",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.local.dir": str(Path.cwd()),
    "spark.default.parallelism": str(CORES),
    # Enough that no workload spills, and one split for each core.
    "spark.driver.memory": "2g",
    "spark.python.worker.memory": "2g",
    "spark.hadoop.fs.local.block.size": str(1 << 30),
}


def grouped(lines, request):
    """The student's own mapper and reducer. Keys are left unsorted, and so are values where the program allows."""

    def mapping(lines):
        from streaming import load

        pairs = []
        mapper = load(request["mapper"], lambda key, value: pairs.append((str(key), str(value))))["mapper"]
        for line in lines:
            key, _, value = line.partition("\t")
            mapper(key, value)
            if len(pairs) > 1000:
                yield from pairs
                pairs.clear()
        yield from pairs

    def reducing(groups):
        from streaming import load

        lines = []
        reducer = load(request["reducer"], lambda key, value: lines.append(f"{key}\t{value}"))["reducer"]
        arrange = sorted if request["ordered_values"] else iter
        for key, values in groups:
            reducer(key, arrange(values))
            if len(lines) > 1000:
                yield "\n".join(lines)  # one record for Spark, which is far quicker to write than many
                lines.clear()
        if lines:
            yield "\n".join(lines)

    return lines.mapPartitions(mapping).groupByKey(CORES).mapPartitions(reducing)


def readable(request):
    """Spark takes seconds to list thousands of local files, so plain ones are joined first."""
    data, joined = Path(request["data"]), Path(request["output"]).with_name("joined")
    if not data.is_dir() or any(data.glob("*.gz")):
        return data
    joined.write_bytes(b"".join(file.read_bytes() for file in sorted(data.iterdir())))
    return joined


def run(spark, request):
    rewrite = getattr(spark_rewrites, Path(request["mapper"]).stem, None)
    if request["rewrite"] and not rewrite:
        return None
    timer = threading.Timer(request["cap"], spark.cancelAllJobs)
    began = time.perf_counter()
    timer.start()
    try:
        lines = spark.textFile(str(readable(request)), CORES).coalesce(CORES)
        (rewrite(lines) if request["rewrite"] else grouped(lines, request)).saveAsTextFile(request["output"])
    except Exception:
        if time.perf_counter() - began < request["cap"]:
            raise
        return {"seconds": request["cap"], "over": True}
    finally:
        timer.cancel()
    return {"seconds": time.perf_counter() - began}


def main():
    files = [str(HERE.parent / "streaming.py"), spark_rewrites.__file__]
    with SparkContext(conf=SparkConf().setAll(SETTINGS.items()), pyFiles=files) as spark:
        print("ready", flush=True)
        for line in sys.stdin:
            print(json.dumps(run(spark, json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
