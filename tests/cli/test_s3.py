"""S3 as input, against a real server."""

import gzip
import os
import shutil
import socket
import subprocess

import pytest
import s3fs

from tests.live import LiveSite
from tests.support import COPY_REDUCER, WMR, eventually, need

ODD_NAMES = ("lab#1", "lab#2", "what?", "a;b", "a,b", "*", "[x]{y}%41+ é")
KEYS = {"AWS_ACCESS_KEY_ID": "reader", "AWS_SECRET_ACCESS_KEY": "not-a-secret", "AWS_EC2_METADATA_DISABLED": "true"}


def free_ports(count):
    held = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in held]
    for each in held:
        each.close()
    return ports


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The variables that lead to a bucket named course."""
    weed, folder = need(shutil.which("weed"), "SeaweedFS's weed on the PATH"), tmp_path_factory.mktemp("s3")
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    options = ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3", "-s3.port.iceberg=0", "-master.telemetry=false"]
    command = [weed, "server", f"-dir={folder}", *options, *(f"-{name}={port}" for name, port in ports.items())]
    address = f"http://127.0.0.1:{ports['s3.port']}"
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stderr=log, env=os.environ | KEYS) as process,
    ):
        try:
            eventually(lambda: socket.socket().connect_ex(("127.0.0.1", ports["s3.port"])) == 0, 60)
            files = s3fs.S3FileSystem(key="reader", secret="not-a-secret", endpoint_url=address)
            files.call_s3("create_bucket", Bucket="course")
            contents = {f"odd/{name}": f"{name}\r\n".encode() for name in ODD_NAMES}
            contents |= {"odd/": b"", "odd/_hidden": b"no", "odd/deep/z.gz": gzip.compress(b"z"), "odder": b"no"}
            contents["large"] = b"".join(b"%07d\n" % number for number in range(700_000))
            for key, content in contents.items():
                files.call_s3("put_object", Bucket="course", Key=key, Body=content)
            yield KEYS | {"AWS_ENDPOINT_URL": address, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        finally:
            process.kill()


@pytest.fixture
def wmr(server, tmp_path):
    (tmp_path / "p.py").write_text(f"def mapper(k, v): Wmr.emit(k, Wmr.source())\n{COPY_REDUCER}")

    def run(path, *more, **variables):
        command = [WMR, "run", "--mapper", "p.py", "--reducer", "p.py", "--input", path, *more]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | server | variables, capture_output=True, text=True
        )

    return run


def test_a_folder_a_file_and_a_large_file_are_input(wmr):
    assert wmr("s3://course/odd").stdout == "".join(sorted(f"{x}\t{x}\n" for x in ODD_NAMES)) + "z\tz.gz\n"
    assert wmr("s3://course/odd/*", "--input", "s3://course/odd/lab#2").stdout == "*\t*\nlab#2\tlab#2\n"
    assert wmr("s3://course/large", "--maps", "3").stdout == "".join(f"{n:07}\tlarge\n" for n in range(700_000))


def test_what_cannot_be_read_is_named(wmr):
    assert "s3://course/od cannot be read: No such file" in wmr("s3://course/od").stderr
    assert "Permission denied" in wmr("s3://course/odd", AWS_SECRET_ACCESS_KEY="wrong").stderr
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "The S3 server for course cannot be reached" in wmr("s3://course/odd", AWS_ENDPOINT_URL=address).stderr


def test_a_bucket_is_mounted_under_shared(server, tmp_path):
    site = LiveSite(tmp_path)
    site.env |= server
    with site:
        assert site.wmr("dataset", "mount", "s3://course/odd/") == "/shared/odd"
        ann = site.api("ann")
        for name in ODD_NAMES[:-1]:
            job = ann.submit(wait=60, test=True, input_text=None, input_paths=[f"/shared/odd/{name}"])
            assert ann.output(job) == f"{name}\t1\n"
        assert ann.submit(wait=60, input_text=None, input_paths=["/shared/odd"])["counters"]["map_input_records"] == 8
        job = {"language": "python3", "mapper": "x", "reducer": "x", "input_paths": ["/shared/odd/../odder"]}
        assert ann.post("/api/jobs", json=job).status_code == 422
        site.wmr("dataset", "remove", "odd")
        assert site.wmr("dataset", "mount", "s3://course/odd") == "/shared/odd"
