"""`wmr cluster`, on real daemons."""

import collections
import ipaddress
import re
import shutil
import socket
import subprocess

import psutil
import pytest
import requests
from hdfs_native import Client

from tests.support import all_gone, eventually
from webmapreduce.cluster import control, daemons, is_started
from webmapreduce.cluster.ports import address, ports_of

CARS = ["Ford", "Honda", "Ford", "Škoda", "Honda", "Ford"]


def hdfs_of(cluster):
    return Client(config_dir=str(cluster.home / "etc/hadoop"))


def processes_of(cluster):
    pids = {name: daemons.pid_of(cluster.home, name) for name in control.names_of(cluster.home)}
    return {name: psutil.Process(pid) for name, pid in pids.items() if pid}


def jar_of(cluster, name):
    [jar] = cluster.home.glob(f"share/hadoop/**/hadoop-{name}-[0-9]*.jar")
    return jar


def distribution(cluster, folder):
    """The same jars, where an unpacked Hadoop keeps them."""
    for jar in cluster.home.glob("share/hadoop/**/*.jar"):
        module = re.match(r"hadoop-(hdfs|yarn|mapreduce|common|streaming)", jar.name)
        place = {"streaming": "tools/lib"}.get(module[1], module[1]) if module else "common/lib"
        if "timelineservice" in jar.name:
            place = "yarn/timelineservice"
        (folder / "share/hadoop" / place).mkdir(parents=True, exist_ok=True)
        (folder / "share/hadoop" / place / jar.name).symlink_to(jar)
    return folder


def test_the_lesson(cluster, tmp_path):
    (tmp_path / "cars.data").write_text("".join(f"{car}\n" for car in CARS))
    cluster.wmr("cluster", "hdfs", "dfs", "-copyFromLocal", "cars.data", "/", cwd=tmp_path)
    examples = jar_of(cluster, "mapreduce-examples")
    log = cluster.wmr("cluster", "hadoop", "jar", examples, "wordcount", "/cars.data", "MyJobResult").stderr
    assert "map 100% reduce 100%" in log
    assert "WARN" not in log
    listed = cluster.wmr("cluster", "hdfs", "dfs", "-ls", "MyJobResult").stdout
    assert re.findall(r"MyJobResult/(.+)", listed) == ["_SUCCESS", "part-r-00000"]
    text = cluster.wmr("cluster", "hdfs", "dfs", "-text", "MyJobResult/part-r-00000").stdout
    assert text.splitlines() == [f"{car}\t{count}" for car, count in sorted(collections.Counter(CARS).items())]

    number = re.search(r"Submitted application application_(\w+)", log)[1]
    assert f"application_{number}" in requests.get(f"{cluster.yarn}/cluster/apps").text
    history = requests.get(f"{address(cluster.home, 'history_web')}/jobhistory/job/job_{number}").text
    assert "word count" in history
    assert "SUCCEEDED" in history
    assert "Namenode information" in requests.get(f"{address(cluster.home, 'hdfs_web')}/dfshealth.html").text


def test_only_the_shuffle_listens_beyond_loopback(cluster):
    exposed = []
    for name, process in processes_of(cluster).items():
        listening = [each.laddr for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
        assert listening
        exposed += [(name, port) for ip, port in listening if not ipaddress.ip_address(ip).is_loopback]
    assert exposed
    for name, port in exposed:
        assert f"mapreduce_shuffle listening on port {port}\n" in daemons.log_of(cluster.home, name).read_text()


def test_a_second_start_changes_nothing_and_says_how_to_use_the_cluster(cluster):
    before = processes_of(cluster)
    said = cluster.wmr("cluster", "start").stdout
    assert processes_of(cluster) == before
    assert f'engines = "local, hadoop"\nhadoop_home = "{cluster.home}"\n' in said
    assert cluster.yarn in said
    assert cluster.wmr("cluster", "status").stdout.count(" ready, process ") == len(before)


def test_a_second_cluster_from_hadoop_home_through_faults_and_a_restart(cluster, new_cluster, tmp_path):
    second = new_cluster()
    unpacked = {"HADOOP_HOME": str(distribution(cluster, tmp_path / "hadoop"))}
    second.wmr("cluster", "start", env=unpacked)
    assert jar_of(second, "streaming").readlink().is_relative_to(tmp_path.resolve())
    assert not set(ports_of(second.home).values()) & set(ports_of(cluster.home).values())
    url = second.hdfs
    with hdfs_of(second).create("/tmp/kept") as file:
        file.write(b"kept\n")

    # A task that runs Hadoop's own classes, and then never ends.
    (tmp_path / "task.sh").write_text(
        '"$JAVA_HOME/bin/java" -cp "$CLASSPATH" org.apache.hadoop.fs.FsShell -get /tmp/kept kept\n'
        f"echo $$ $(cat kept) > {tmp_path}/task.new && mv {tmp_path}/task.new {tmp_path}/task\nexec sleep 600\n"
    )
    job = ["-files", tmp_path / "task.sh", "-D", "mapreduce.job.maps=1", "-D", "mapreduce.job.ubertask.enable=true"]
    job += ["-input", "/tmp/kept", "-output", "out", "-mapper", "sh task.sh", "-background"]
    submitted = second.wmr("cluster", "hadoop", "jar", jar_of(second, "streaming"), *job).stderr
    eventually((tmp_path / "task").exists, 120)
    pid, read = (tmp_path / "task").read_text().split()
    assert read == "kept"
    application = re.search(r"Submitted application (\w+)", submitted)[1]
    assert "Active Jobs" in requests.get(f"{second.yarn}/proxy/{application}/").text

    # A NodeManager that dies leaves its containers running.
    processes = processes_of(second)
    containers = processes["nodemanager"].children(recursive=True)
    assert int(pid) in [each.pid for each in containers]
    processes["nodemanager"].kill()
    eventually(lambda: not daemons.pid_of(second.home, "nodemanager"))
    status = second.wmr("cluster", "status", check=False)
    assert status.returncode == 1
    assert re.search(r"nodemanager +not running", status.stdout)
    assert is_started(second.home)
    second.wmr("cluster", "stop")
    assert all_gone([*processes.values(), *containers])
    assert not is_started(second.home)

    with socket.create_server(("127.0.0.1", ports_of(second.home)["hdfs"])):
        assert "which is this cluster's HDFS" in second.wmr("cluster", "start", env=unpacked, check=False).stderr
    with socket.create_server(("127.0.0.1", ports_of(second.home)["yarn_web"])):
        second.wmr("cluster", "start", env=unpacked)
    assert second.hdfs == url
    assert hdfs_of(second).read("/tmp/kept").read() == b"kept\n"

    before = processes_of(second)
    assert "Starting nodemanager2." in second.wmr("cluster", "start", "--nodes", 2).stderr
    assert processes_of(second).items() > before.items()
    assert requests.get(f"{second.yarn}/ws/v1/cluster/metrics").json()["clusterMetrics"]["activeNodes"] == 2
    daemons.end(second.home, ["historyserver"], kill=True)
    assert second.wmr("cluster", "status", check=False).returncode == 1
    second.wmr("cluster", "start")
    second.wmr("cluster", "status")
    second.wmr("cluster", "stop")
    cluster.wmr("cluster", "status")


def test_a_failed_start_shows_the_cause_and_leaves_nothing_running(cluster, new_cluster, tmp_path):
    broken = new_cluster()
    hadoop = distribution(cluster, tmp_path)
    next(hadoop.rglob("hadoop-yarn-server-resourcemanager-*")).unlink()
    failed = broken.wmr("cluster", "start", env={"HADOOP_HOME": str(hadoop)}, check=False)
    assert failed.returncode == 1
    assert "Hadoop's resourcemanager ended" in failed.stderr
    assert "ClassNotFoundException" in failed.stderr
    assert not is_started(broken.home)
    assert not [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(broken.home)]


def test_stop_spares_a_process_that_has_taken_a_recorded_id(new_cluster):
    stale = new_cluster()
    (stale.home / "run").mkdir(parents=True)
    (stale.home / "run/started").write_text("1")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        (stale.home / "run/namenode.pid").write_text(str(bystander.pid))
        stale.wmr("cluster", "stop")
    assert bystander.returncode == 0
    assert not is_started(stale.home)


@pytest.mark.parametrize("command", [["status"], ["hdfs", "dfs", "-ls"], ["hadoop", "version"]])
def test_commands_need_a_started_cluster(new_cluster, command):
    done = new_cluster().wmr("cluster", *command, check=False)
    assert (done.returncode, done.stderr) == (1, "Error: Hadoop is not running. Start it with `wmr cluster start`.\n")


def test_what_is_missing_is_named(new_cluster, tmp_path):
    bare = {"PATH": str(tmp_path), "JAVA_HOME": "", "HADOOP_HOME": "", "XDG_CACHE_HOME": str(tmp_path)}

    def error(**env):
        done = new_cluster().wmr("cluster", "start", env=bare | env, check=False)
        assert done.returncode == 1
        return done.stderr

    assert "Hadoop needs Java 17" in error()
    assert "has no bin/java" in error(JAVA_HOME=str(tmp_path))
    (tmp_path / "java").symlink_to(shutil.which("java"))
    assert "needs Maven" in error()
    assert "has no hadoop-common" in error(HADOOP_HOME=str(tmp_path))
    assert 'the path holds " "' in error(WMR_DATA=str(tmp_path / "my data"))
