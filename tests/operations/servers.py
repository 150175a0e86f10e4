"""Real servers, each private to a test: PostgreSQL, slapd and nginx."""

import contextlib
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

from tests.support import ROOT, eventually, need

DATABASE_PASSWORD = "p@ss/w0rd-of-the-database"
BASE, READER, READER_PASSWORD = "dc=school,dc=test", "cn=reader,dc=school,dc=test", "w0rd-of-the-reader"


def program(name):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return need(shutil.which(name, path=os.pathsep.join(folders)), name)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def certificate(folder, name="own", address="127.0.0.1"):
    """Self-signed. Returns it and its key."""
    public, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = [program("openssl"), "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-subj", f"/CN={name}", "-addext", f"subjectAltName=IP:{address}", "-out", public, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return public, key


def from_the_guide(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/administration.md").read_text(), re.DOTALL)[1]


class Server:
    """Its folder is outside pytest's own, which an unprivileged server could not enter."""

    stop_signal, process = signal.SIGTERM, None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="wmr-server-"))
        self.user = {}
        try:
            self.prepare()
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, stdout=log, stderr=log, **self.user)
        eventually(lambda: self.process.poll() is not None or self.ready())
        assert self.process.poll() is None, self.printed()
        return self

    def ready(self):
        return listening(self.port)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(30)

    def printed(self):
        return (self.folder / "log").read_text()


class Postgres(Server):
    stop_signal = signal.SIGINT  # it does not wait for its clients

    def prepare(self):
        (self.folder / "password").write_text(DATABASE_PASSWORD)
        if os.getuid() == 0:  # as which it refuses to run
            nobody = pwd.getpwnam("nobody")
            self.user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        command = [program("initdb"), "-D", "data", "-U", "wmr", "--pwfile=password", "--auth=scram-sha-256"]
        command += ["--no-sync", "--encoding=UTF8", "--locale=C"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self.user)
        self.command = [program("postgres"), "-D", "data", "-k", self.folder, "-h", "", "-F"]

    def ready(self):
        return subprocess.run([program("pg_isready"), "-q", "-h", self.folder]).returncode == 0

    def url(self, name):
        return f"postgresql://wmr:{quote(DATABASE_PASSWORD, safe='')}@{quote(str(self.folder), safe='')}/{name}"

    def new_database(self):
        name = f"site_{os.urandom(4).hex()}"
        query(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)


def query(url, statement):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


class Slapd(Server):
    """Only the reader may search. As some directories do, it takes a name with no password as an anonymous login."""

    def __init__(self, passwords, certified="127.0.0.1"):
        self.passwords, self.certified = passwords, certified

    def prepare(self):
        self.certificate, key = certificate(self.folder, address=self.certified)
        (self.folder / "slapd.conf").write_text(
            "include /etc/ldap/schema/core.schema\ninclude /etc/ldap/schema/cosine.schema\n"
            f"TLSCertificateFile {self.certificate}\nTLSCertificateKeyFile {key}\nallow bind_anon_dn\n"
            f"modulepath /usr/lib/ldap\nmoduleload back_mdb\ndatabase mdb\ndirectory {self.folder}\ndbnosync\n"
            f'suffix "{BASE}"\nrootdn "{READER}"\nrootpw {READER_PASSWORD}\naccess to * by * auth\n'
        )
        entries = [f"dn: {BASE}\nobjectClass: domain\ndc: school\n"] + [
            f"dn: uid={name},{BASE}\nobjectClass: account\nobjectClass: simpleSecurityObject\n"
            f"uid: {name}\nuserPassword: {password}\n"
            for name, password in self.passwords.items()
        ]
        fill = [program("slapadd"), "-f", self.folder / "slapd.conf"]
        subprocess.run(fill, input="\n".join(entries), text=True, check=True)
        self.port, self.tls_port = free_port(), free_port()
        self.url, self.tls_url = f"ldap://127.0.0.1:{self.port}", f"ldaps://127.0.0.1:{self.tls_port}"
        self.command = [program("slapd"), "-f", "slapd.conf", "-d", "stats", "-h", f"{self.tls_url} {self.url}"]


class Nginx(Server):
    """With the example from the administrator's guide."""

    def __init__(self, port, site_port):
        self.port, self.site_port = port, site_port

    def prepare(self):
        self.certificate, key = certificate(self.folder)
        example = from_the_guide("nginx")
        for theirs, ours in (
            ("listen 443", f"listen 127.0.0.1:{self.port}"),
            ("127.0.0.1:8000", f"127.0.0.1:{self.site_port}"),
            ("/etc/ssl/certs/example.edu.pem", self.certificate),
            ("/etc/ssl/private/example.edu.key", key),
        ):
            assert theirs in example
            example = example.replace(theirs, str(ours))
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {example} }}"
        )
        self.command = [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]
