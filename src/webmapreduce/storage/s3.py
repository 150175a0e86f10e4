"""An S3 bucket, read only. Its server and its keys come from the usual AWS_* variables and ~/.aws files."""

import contextlib
import errno
import os
from collections.abc import Iterator
from typing import Any

import botocore.exceptions
import botocore.session
import s3fs

from webmapreduce.model.errors import HostError, InputError
from webmapreduce.storage.locations import Entry, ReadRange, os_error

CONNECTION = {"connect_timeout": 5, "retries": {"total_max_attempts": 2}}


def connect(host: str) -> "Bucket":
    if not host:
        raise InputError("Name the bucket, as in s3://BUCKET/KEY.")
    # Left alone, the library would ask the network for keys, as if every machine were in Amazon's cloud.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    return Bucket(host)


class Bucket:
    def __init__(self, host: str) -> None:
        self.host = host
        with self._errors("/"):
            public = botocore.session.get_session().get_credentials() is None
        self._files = s3fs.S3FileSystem(
            anon=public, use_listings_cache=False, skip_instance_cache=True, config_kwargs=CONNECTION
        )
        self._files.retries = 1  # on top of the connection's own

    def entry(self, path: str) -> Entry:
        with self._errors(path):
            return _entry(self._files.info(self.host + path))

    def entries(self, path: str) -> list[Entry]:
        """Some tools mark a folder with an empty object whose key ends in a slash."""
        with self._errors(path):
            found = self._files.ls(self.host + path, detail=True)
        return [_entry(each) for each in found if not each["name"].endswith("/")]

    def open(self, path: str) -> tuple[int, ReadRange]:
        def read_range(offset: int, size: int) -> bytes:
            with self._errors(path):
                return bytes(self._files.cat_file(self.host + path, start=offset, end=offset + size))

        return self.entry(path).size, read_range

    @contextlib.contextmanager
    def _errors(self, path: str) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, botocore.exceptions.ParamValidationError) as error:
            raise os_error(errno.ENOENT, path) from error
        except PermissionError as error:
            raise os_error(errno.EACCES, path) from error
        except (OSError, ValueError, botocore.exceptions.BotoCoreError) as error:
            raise HostError(f"The S3 server for {self.host} cannot be reached or has failed: {error}") from error


def _entry(info: dict[str, Any]) -> Entry:
    changed = info["LastModified"].timestamp() if "LastModified" in info else 0
    return Entry(info["name"].rpartition("/")[2], info["type"] == "directory", info["size"], changed)
