"""A site that has a cluster, and keeps its datasets on HDFS."""

import signal

import pytest
import requests

from tests.browser.conftest import browser, visit  # noqa: F401
from tests.hadoop.conftest import on_yarn
from tests.live import LiveSite
from tests.support import COPY_REDUCER, ENDLESS_MAPPER, eventually
from webmapreduce.cluster import daemons
from webmapreduce.storage.locations import locate

ODD_NAMES = ("lab#1", "lab#2", "what?", "a;b", "a,b", "*", "[x]{y}%41 é")
SLOW_MAPPER = "import time\ndef mapper(key, value):\n    time.sleep(8)\n    Wmr.emit(key, 1)"


@pytest.fixture(scope="module")
def site(cluster, tmp_path_factory):
    settings = {"engines": "local, hadoop", "hadoop_home": cluster.home, "storage": f"{cluster.hdfs}/tmp/site"}
    with LiveSite(
        tmp_path_factory.mktemp("site"), local_input_bytes=1000, hadoop_folder="/tmp/sites", **settings
    ) as site:
        yield site


@pytest.fixture(scope="module")
def ann(site):
    return site.api("ann")


def upload(api, files):
    sent = [("files", (str(number), content)) for number, content in enumerate(files.values())]
    response = api.post("/api/datasets", files=sent, data={"paths": list(files)})
    assert response.status_code == 201, response.text
    return response.json()


def test_datasets_and_outputs_are_on_hdfs_and_size_chooses_the_engine(site, ann, cluster):
    stored = locate(f"{cluster.hdfs}/tmp/site")
    dataset = upload(ann, {f"odd/{name}": f"w{number}\n" * 100 for number, name in enumerate(ODD_NAMES)})
    assert sorted(file.name for file in stored.iterdir()[0].iterdir()) == sorted(ODD_NAMES)
    for number, name in enumerate(ODD_NAMES):
        job = ann.submit(wait=60, input_text=None, input_paths=[f"{dataset['path']}/{name}"], test=number > 0)
        assert (ann.output(job), job["application"]) == (f"w{number}\t100\n", None)
    for beyond in ("..#x", "..", "lab", "../.."):
        job = {"language": "python3", "mapper": "x", "reducer": "x", "input_paths": [f"{dataset['path']}/{beyond}"]}
        assert ann.post("/api/jobs", json=job).status_code == 422

    job = ann.submit(wait=100, input_text=None, input_paths=[dataset["path"]])
    assert ann.output(job) == "".join(f"w{number}\t100\n" for number in range(len(ODD_NAMES))), job
    assert on_yarn(cluster, job["application"]["id"])["applicationType"] == "MAPREDUCE"
    assert job["counters"]["map_input_records"] == 700
    session = requests.Session()
    session.trust_env = False
    for page in ("yarn_url", "history_url"):
        eventually(lambda page=page: f"wmr-{job['id']}-" in session.get(job["application"][page], timeout=30).text)
    again = ann.submit(wait=60, input_text=None, input_paths=[job["output_path"]])
    assert ann.output(again).startswith("w0\t1\n")

    assert len(stored.iterdir()) == 4
    assert ann.delete(f"/api/jobs/{again['id']}").ok and ann.delete(f"/api/datasets/{dataset['id']}").ok
    assert len(stored.iterdir()) == 2


def test_pages_show_what_is_on_hdfs(site, cluster, visit):  # noqa: F811
    (locate(f"{cluster.hdfs}/tmp/there") / "a#b.csv").write(
        [b"x,caf\xc3\xa9\n" + b"".join(b"%d\n" % n for n in range(99))]
    )
    assert site.wmr("dataset", "mount", f"{cluster.hdfs}/tmp/there") == "/shared/there"
    assert "overlaps" in site.wmr("dataset", "mount", f"{cluster.hdfs}/tmp", check=False)
    bob = visit(site).join("bob", "student")
    bob.follow("Datasets")
    bob.follow("/shared/there")
    bob.sees("café")
    bob.follow("Use as input")
    bob.field("Run on").select_option("The Hadoop cluster")
    bob.submit()
    bob.page.wait_for_selector("#output", timeout=100_000)
    bob.sees("On Hadoop as application_")
    bob.sees("reduce task 1")
    bob.follow("Last")
    assert bob.output()[-1] == "x,café 1"
    bob.field("Sort by").select_option("Key, highest first")
    bob.press("Apply")
    assert bob.output()[0] == "98 1"


def test_a_restarted_worker_finds_its_job_and_one_that_was_killed_meanwhile_is_stopped(site, ann, cluster):
    carol = site.api("carol")
    slow = ann.submit(engine="hadoop", mapper=SLOW_MAPPER, reducer=COPY_REDUCER)
    endless = carol.submit(engine="hadoop", mapper=ENDLESS_MAPPER)
    first, second = (
        eventually(lambda api=api, job=job: api.job(job)["application"], 90)
        for api, job in ((ann, slow), (carol, endless))
    )
    site.stop(signal.SIGKILL)
    site.start()
    carol.post(f"/api/jobs/{endless['id']}/kill")
    done = ann.job(slow, wait=100)
    assert (ann.output(done), done["application"]) == ("b a b\t1\n", first)
    assert carol.job(endless, wait=60)["state"] == "killed"
    eventually(lambda: on_yarn(cluster, second["id"])["finalStatus"] == "KILLED", 60)
    assert sum(each["name"].startswith(f"wmr-{slow['id']}-") for each in on_yarn(cluster)) == 1
    eventually(lambda: locate(f"{cluster.hdfs}/tmp/sites").iterdir() == [])


def test_pagerank_runs_on_the_cluster_from_the_command_line(cluster, tmp_path):
    cluster.wmr("example", "pagerank", tmp_path / "p")
    command = ("run", tmp_path / "p/pipeline.toml", "--param", "tolerance=0.9")
    ours = cluster.wmr(*command, "--engine", "hadoop")
    assert ours.stdout == cluster.wmr(*command).stdout != ""
    assert ours.stderr.count("On YARN as application_") >= 5


def test_with_the_resource_manager_down_a_job_fails_plainly_and_tests_go_on(ann, cluster):
    daemons.end(cluster.home, ["resourcemanager"])
    try:
        job = ann.submit(engine="hadoop")
        assert ann.output(ann.submit(wait=60, test=True)) == "a\t1\nb\t2\n"
        assert (
            ann.job(job, wait=100)["error"]
            == "The Hadoop cluster cannot be reached: its ResourceManager does not answer."
        )
    finally:
        cluster.wmr("cluster", "start")
