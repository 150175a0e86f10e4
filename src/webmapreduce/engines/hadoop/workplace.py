"""A job's folder on HDFS. It outlives the process that made it, so that another can carry on."""

import contextlib
import getpass
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from webmapreduce.cluster.installation import Installation, find_installation
from webmapreduce.engines.hadoop.yarn import Yarn, job_id
from webmapreduce.model.errors import HostError
from webmapreduce.model.report import Application
from webmapreduce.settings import Settings
from webmapreduce.storage.locations import RemotePath

NO_HADOOP = (
    "There is no Hadoop here. Start one with wmr cluster start, or name your cluster's in the setting hadoop_home."
)


@dataclass(frozen=True)
class Ticket:
    """Written when all is ready to submit."""

    tag: str  # by which YARN finds the application
    work: str  # a digest of the job, because one identity may run several, as a pipeline does
    began: float


@dataclass(frozen=True)
class Workplace:
    hadoop: Installation
    folder: RemotePath

    @classmethod
    def of(cls, identity: str, settings: Settings, *, own: bool) -> "Workplace":
        if not (hadoop := find_installation(settings, own=own)):
            raise HostError(NO_HADOOP)
        if not hadoop.hdfs_host:
            raise HostError(f"{hadoop.configuration} names no HDFS as fs.defaultFS. Check the setting hadoop_home.")
        parent = RemotePath("hdfs", hadoop.hdfs_host, settings.hadoop_folder or f"/user/{_user()}/wmr-jobs")
        return cls(hadoop, parent / identity)

    @property
    def yarn(self) -> Yarn:
        return Yarn(self.hadoop)

    def ticket(self) -> Ticket | None:
        with contextlib.suppress(FileNotFoundError, ValueError):  # or it was cut short
            return Ticket(**json.loads((self.folder / "ticket").read_bytes()))
        return None

    def issue(self, ticket: Ticket) -> None:
        self.write("ticket", [json.dumps(asdict(ticket)).encode()])

    def write(self, name: str, chunks: Iterable[bytes]) -> None:
        (self.folder / name).write(chunks)

    def open(self) -> None:
        self.folder.remove()
        (self.folder / "failures").make_folder()

    def succeeded(self) -> bool:
        return (self.folder / "output/_SUCCESS").exists()

    def abandon(self, application: Application | None = None) -> None:
        """Stop whatever was submitted from here, and remove the folder."""
        if not application and (ticket := self.ticket()) and not self.succeeded():
            seen = self.yarn.find(ticket.tag)
            application = seen.progress.application if seen and not seen.ended else None
        if application:
            self.kill(application)
        self.folder.remove()

    def kill(self, application: Application) -> None:
        """A job that is killed does not remove what its client staged."""
        self.yarn.kill(application)
        staging = self.hadoop.setting("yarn.app.mapreduce.am.staging-dir") or "/tmp/hadoop-yarn/staging"
        with contextlib.suppress(OSError):
            replace(self.folder, path=f"{staging}/{_user()}/.staging/{job_id(application.id)}").remove()


def _user() -> str:
    """Under Kerberos, Hadoop goes by the ticket instead. docs/hadoop.md asks that the two agree."""
    return os.environ.get("HADOOP_USER_NAME") or getpass.getuser()
