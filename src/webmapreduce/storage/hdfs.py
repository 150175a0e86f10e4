"""HDFS, over its own protocol. The client reads the cluster's configuration and the user's Kerberos ticket."""

import contextlib
import errno
from collections.abc import Iterable, Iterator

from hdfs_native import Client, FileStatus, WriteOptions

from webmapreduce.cluster.installation import find_installation
from webmapreduce.model.errors import HostError, InputError
from webmapreduce.settings import load_settings
from webmapreduce.storage.locations import Entry, ReadRange, os_error

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
# The client passes on most of the NameNode's refusals only as text.
REFUSALS = {
    "AccessControlException": errno.EACCES,
    "FileNotFoundException": errno.ENOENT,
    "InvalidPathException": errno.ENOENT,
    "ParentNotDirectoryException": errno.ENOTDIR,
    "QuotaExceededException": errno.EDQUOT,
}


def connect(host: str) -> "Hdfs":
    """With no host, it is the HDFS of the Hadoop that `wmr run` would use."""
    settings = load_settings()
    hadoop = find_installation(settings, own=True)
    if hadoop and hadoop.own and host not in ("", hadoop.hdfs_host):  # its configuration is of no use for another
        hadoop = find_installation(settings, own=False)
    if not host and not (hadoop and (host := hadoop.hdfs_host)):
        raise InputError(
            "There is no Hadoop here to say where HDFS is. Name its NameNode, as in hdfs://HOST:8020/PATH."
        )
    return Hdfs(host, str(hadoop.configuration) if hadoop else None)


class Hdfs:
    def __init__(self, host: str, configuration: str | None) -> None:
        self.host = host
        with self._errors("/"):
            self._client = Client(f"hdfs://{host}", config_dir=configuration)

    def entry(self, path: str) -> Entry:
        with self._errors(path):
            return _entry(self._client.get_file_info(path))

    def entries(self, path: str) -> list[Entry]:
        with self._errors(path):
            return list(map(_entry, self._client.list_status(path)))

    def open(self, path: str) -> tuple[int, ReadRange]:
        with self._errors(path):
            file = self._client.read(path)

        def read_range(offset: int, size: int) -> bytes:
            with self._errors(path):
                return file.read_range(offset, size)

        return len(file), read_range

    def make_folder(self, path: str) -> None:
        with self._errors(path):
            self._client.mkdirs(path, PRIVATE_FOLDER, create_parent=True)

    def write(self, path: str, chunks: Iterable[bytes]) -> None:
        with self._errors(path):
            file = self._client.create(path, WriteOptions(permission=PRIVATE_FILE, overwrite=True))
        for chunk in chunks:  # whose own errors are not HDFS's
            with self._errors(path):
                file.write(chunk)
        with self._errors(path):
            file.close()

    def remove(self, path: str) -> None:
        with self._errors(path):
            self._client.delete(path, recursive=True)

    @contextlib.contextmanager
    def _errors(self, path: str) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            raise os_error(errno.ENOENT, path) from error
        except IsADirectoryError as error:
            raise os_error(errno.EISDIR, path) from error
        except (OSError, RuntimeError, ValueError) as error:
            if number := next((number for name, number in REFUSALS.items() if name in str(error)), None):
                raise os_error(number, path) from error
            cause = str(error).partition("\n")[0][:300]
            raise HostError(f"HDFS at {self.host} cannot be reached or has failed: {cause}") from error


def _entry(status: FileStatus) -> Entry:
    return Entry(status.path.rpartition("/")[2], status.isdir, status.length, status.modification_time / 1000)
