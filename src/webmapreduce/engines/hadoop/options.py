"""The command line of a job's submission to Hadoop Streaming."""

from webmapreduce.cluster.installation import Installation
from webmapreduce.engines.hadoop.inputs import SMALL_JOB_BYTES, Layout
from webmapreduce.languages.language import BASE_PYTHON
from webmapreduce.model.job import JobSpec
from webmapreduce.model.report import Phase
from webmapreduce.model.units import MIB
from webmapreduce.settings import Settings

# A container holds Hadoop's JVM and our task runner, besides the program.
HEAP_MIB, OVERHEAD_MIB = 704, 1024

CONTRACT = {
    "mapreduce.framework.name": "yarn",
    "mapreduce.partition.keypartitioner.options": "-k1,1",
    "mapreduce.output.fileoutputformat.compress": "false",
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "true",
    "mapreduce.job.maps": 1_000_000,  # a hint, so high that the smallest split allowed is the one chosen
    # A program's own failure ends the job at once. These attempts are for the cluster's.
    "mapreduce.map.maxattempts": 3,
    "mapreduce.reduce.maxattempts": 3,
    "mapreduce.map.speculative": "false",
    "mapreduce.reduce.speculative": "false",
}
LATENCY = {
    "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 100,
    "mapreduce.client.progressmonitor.pollinterval": 500,
    "mapreduce.task.progress-report.interval": 500,
    "mapreduce.job.reduce.slowstart.completedmaps": 1.0,
    "mapreduce.task.io.sort.mb": 200,
}


def streaming_arguments(
    job: JobSpec, layout: Layout, folder: str, tag: str, hadoop: Installation, settings: Settings
) -> list[str]:
    """No user's text is among them: Hadoop expands ${...} in a setting, and shows settings to other users."""
    small = layout.size < SMALL_JOB_BYTES
    memory = job.limits.task_memory_bytes // MIB + OVERHEAD_MIB
    brief = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
    java = f"-Xmx{HEAP_MIB}m {brief if small else '-XX:+UseSerialGC'}"
    options = {
        **CONTRACT,
        **LATENCY,
        **({"mapreduce.job.queuename": settings.hadoop_queue} if settings.hadoop_queue else {}),
        # Tasks keep their own limits, and name the record. Hadoop would take 0 as twice the interval between reports.
        "mapreduce.task.timeout": 1000 * job.limits.job_seconds,
        "mapreduce.job.name": tag,
        "mapreduce.job.tags": tag,
        # A whole shuffle record is the key, so that values are sorted too. Its first field alone chooses the reducer.
        "stream.num.map.output.key.fields": 1 if job.reducer is None else 2,
        "mapreduce.job.reduces": 0 if job.reducer is None else job.reduces,
        "mapreduce.input.fileinputformat.split.minsize": layout.split_bytes,
        # A small job with one reducer runs whole in its master's container.
        "mapreduce.job.ubertask.enable": str(small).lower(),
        "yarn.app.mapreduce.am.resource.mb": memory,
        "yarn.app.mapreduce.am.command-opts": f"-Xmx{HEAP_MIB}m {brief}",
    }
    for phase in (Phase.MAP, Phase.REDUCE):
        options |= {f"mapreduce.{phase}.memory.mb": memory, f"mapreduce.{phase}.java.opts": java}
    ours = BASE_PYTHON
    start = f"'{settings.hadoop_python or (ours if hadoop.own else 'python3')}' -I -S -B bundle/start.py"
    inputs = [f"{folder}/input"] * bool(layout.staged)
    inputs += dict.fromkeys(f"hdfs://{hadoop.hdfs_host}{path}" for path, _ in layout.in_place)
    return [
        *(f"-D{name}={value}" for name, value in options.items()),
        *("-archives", f"{folder}/bundle.tar#bundle"),
        *("-input", ",".join(inputs), "-output", f"{folder}/output"),
        *("-mapper", f"{start} {Phase.MAP}"),
        *(() if job.reducer is None else ("-reducer", f"{start} {Phase.REDUCE}")),
        *("-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"),
    ]
