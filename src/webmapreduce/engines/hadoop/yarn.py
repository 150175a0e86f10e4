"""Talk to YARN through the cluster's own `hadoop` command, which knows its failover and its Kerberos."""

import contextlib
import os
import re
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from webmapreduce.cluster.installation import Installation
from webmapreduce.model.errors import HostError
from webmapreduce.model.report import Application, Phase, Progress
from webmapreduce.model.units import printable
from webmapreduce.sandbox import kernel

APPLICATIONS = ("org.apache.hadoop.yarn.client.cli.ApplicationCLI", "application")
# By default a client tries for a quarter of an hour.
IMPATIENT = (
    "-Dyarn.resourcemanager.connect.max-wait.ms=3000",
    "-Dyarn.resourcemanager.connect.retry-interval.ms=1000",
    "-Dipc.client.connect.max.retries=1",
)
COMMAND_SECONDS = 60
RETRY = re.compile(r"Retrying connect to server|Failing over to")
MOST_RETRIES = 4
UNREACHABLE = "The Hadoop cluster cannot be reached: its ResourceManager does not answer."
CAUSE = re.compile(r"^.*(?:Exception|Error|ERROR)\b.*$", re.MULTILINE)


@dataclass(frozen=True)
class Sighting:
    progress: Progress
    ended: bool


@dataclass(frozen=True)
class Yarn:
    hadoop: Installation

    @contextlib.contextmanager
    def submit(self, arguments: list[str], log: Path) -> Iterator["Submission"]:
        """The client stays, to tell of the job's progress. The job goes on without it."""
        with log.open("wb") as printed, log.open(errors="replace") as reader:
            process = self._start(["jar", str(self.hadoop.streaming_jar), *arguments], printed, log.parent)
            try:
                yield Submission(process, reader, self)
            finally:
                process.kill()
                process.wait()

    def find(self, tag: str) -> Sighting | None:
        printed = self._ask(*APPLICATIONS, *IMPATIENT, "-list", "-appStates", "ALL", "-appTags", tag)
        if not (row := re.search(r"^\s*application_\d+_\d+\t.*", printed, re.MULTILINE)):
            return None
        name, *_, state, final, percent, _ = (field.strip() for field in row[0].split("\t"))
        # YARN has one figure: 5% to start, 45% for each phase, and 5% to commit.
        done = (float(percent.removesuffix("%").replace(",", ".")) - 5) / 45
        progress = (
            progress_of(min(1, max(0, done)), min(1, max(0, done - 1))) if state == "RUNNING" else Progress(Phase.QUEUE)
        )
        return Sighting(replace(progress, application=self.application(name)), final != "UNDEFINED")

    def why_it_ended(self, application: Application) -> str:
        printed = self._ask(*APPLICATIONS, *IMPATIENT, "-status", application.id)
        found = re.search(r"Diagnostics : (.*?)\n\t[A-Z]", printed, re.DOTALL)
        return printable(" ".join(found[1].split())[:500]) if found else ""

    def kill(self, application: Application) -> None:
        self._ask(*APPLICATIONS, *IMPATIENT, "-kill", application.id)

    def application(self, name: str, yarn: str = "") -> Application:
        secure = self.hadoop.setting("mapreduce.jobhistory.http.policy") == "HTTPS_ONLY"
        history = self.hadoop.setting(f"mapreduce.jobhistory.webapp.{'https.' * secure}address")
        job = job_id(name)
        return Application(
            name,
            yarn and f"{yarn}/cluster/app/{name}",
            history and f"http{'s' * secure}://{history}/jobhistory/job/{job}",
        )

    def _ask(self, *arguments: str) -> str:
        with self._start(list(arguments), subprocess.PIPE) as process:
            try:
                printed = process.communicate(timeout=COMMAND_SECONDS)[0].decode(errors="replace")
            except subprocess.TimeoutExpired as error:
                process.kill()
                raise HostError(UNREACHABLE) from error
        if process.returncode:
            raise refusal(printed)
        return printed

    def _start(
        self, arguments: list[str], printed: IO[bytes] | int, folder: Path | None = None
    ) -> subprocess.Popen[bytes]:
        env = os.environ | {"HADOOP_CONF_DIR": str(self.hadoop.configuration), "HADOOP_ROOT_LOGGER": "INFO,console"}
        if folder:  # it unpacks the jar, and is killed before it can tidy up
            env["HADOOP_CLIENT_OPTS"] = f"{env.get('HADOOP_CLIENT_OPTS', '')} -Djava.io.tmpdir=."
        try:
            return subprocess.Popen(
                [self.hadoop.command, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.STDOUT,
                env=env,
                cwd=folder,
                process_group=0,
                # Or it might submit the job after another worker has looked for it.
                preexec_fn=lambda: kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL),
            )
        except OSError as error:
            raise HostError(f"{self.hadoop.command} cannot be run: {error.strerror}.") from error


class Submission:
    """A running client, known by what it prints."""

    def __init__(self, process: subprocess.Popen[bytes], reader: IO[str], yarn: Yarn) -> None:
        self._process, self._reader, self._yarn = process, reader, yarn
        self.printed = ""

    def look(self) -> Sighting:
        """It has ended when the client has, which may also be because the client has lost touch."""
        ended = self._process.poll() is not None
        self.printed += self._reader.read()
        submitted = re.search(
            r"url to track the job: (?:(http\S+)/proxy/)?.*\n.*Running job: job_(\S+)\n", self.printed
        )
        if not submitted:
            if len(RETRY.findall(self.printed)) > MOST_RETRIES:
                raise HostError(UNREACHABLE)
            return Sighting(Progress(), ended)
        shares = re.findall(r" map (\d+)% reduce (\d+)%", self.printed)
        progress = progress_of(*(int(share) / 100 for share in shares[-1])) if shares else Progress(Phase.QUEUE)
        application = self._yarn.application(f"application_{submitted[2]}", submitted[1] or "")
        return Sighting(replace(progress, application=application), ended)


def job_id(application_id: str) -> str:
    return application_id.replace("application", "job")


def progress_of(mapped: float, reduced: float) -> Progress:
    """Hadoop counts copying and merging as the first two thirds of reducing."""
    phase = Phase.MAP if mapped < 1 else Phase.SHUFFLE if reduced < 0.66 else Phase.REDUCE
    return Progress(phase, mapped, min(1, reduced * 1.5), max(0, reduced * 3 - 2))


def refusal(printed: str) -> HostError:
    """The last cause counts: a client of two ResourceManagers tells of a refused connection even when all is well."""
    cause = [printed.strip().rpartition("\n")[2], *CAUSE.findall(printed)][-1]
    if re.search("Connection refused|ConnectException|NoRouteToHost|ConnectTimeout", cause):
        return HostError(UNREACHABLE)
    if re.search("GSS|Kerberos|KERBEROS", cause):
        return HostError("The Hadoop cluster did not accept this machine's Kerberos ticket. Renew it with kinit.")
    return HostError(f"The Hadoop cluster refused the job: {printable(cause.strip()[:500])}")
