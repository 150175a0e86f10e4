"""Stream a request's files to a scratch folder that goes when the request does."""

from pathlib import Path
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler, SkipFile
from django.http import HttpRequest, HttpResponse
from django.utils.datastructures import MultiValueDict

from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.units import MIB
from webmapreduce.storage.disk import Disk, disk_fault
from webmapreduce.storage.importing import Upload, too_large, too_many
from webmapreduce.web import site
from webmapreduce.web.errors import refusal
from webmapreduce.web.middleware import Handler

FORM_BYTES = 16 * MIB  # room for a request's names and boundaries


class Receiver(FileUploadHandler):
    """Django's own handler keeps every file open, and leaves them behind if the process is killed."""

    chunk_size = MIB

    def __init__(self, request: HttpRequest, folder: Path) -> None:
        super().__init__(request)
        self.sender, self.folder, self.limits = request, folder, site.settings().limits
        self.disk = Disk(folder, self.limits.disk_reserve_bytes)
        self.received: list[Upload] = []
        self.problem: WmrError | None = None
        self.current: IO[bytes] | None = None

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        if len(self.received) >= self.limits.upload_files:
            self.problem = too_many(self.limits)
        if self.problem or not self.sender.user.is_authenticated:
            raise SkipFile
        self.received.append(Upload(file_name, self.folder / str(len(self.received))))
        self.current = self.received[-1].path.open("wb", buffering=0)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        assert self.current
        try:
            self.disk.claim(len(raw_data))
            while raw_data:
                raw_data = raw_data[self.current.write(raw_data) :]
        except (OSError, WmrError) as error:
            self.problem = disk_fault(error) if isinstance(error, OSError) else error
            self.close()
            raise SkipFile from error

    def file_complete(self, file_size: int) -> UploadedFile:
        self.close()
        return UploadedFile(self.current, "upload", size=file_size)

    def close(self) -> None:
        if self.current:
            self.current.close()


def receive_uploads(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.content_type != "multipart/form-data":
            return get_response(request)
        limits = site.settings().limits
        if int(request.META.get("CONTENT_LENGTH") or 0) > limits.upload_bytes + FORM_BYTES:
            return refusal(request, too_large(limits))
        with site.scratch() as folder:
            receiver = Receiver(request, folder)
            request.upload_handlers = [receiver]
            try:
                return get_response(request)
            finally:
                receiver.close()

    return middleware


def uploads_in(request: HttpRequest) -> list[Upload]:
    """Django drops the folders from files' names, so a sender may list the full ones as `paths`."""
    files: MultiValueDict[str, Any] = request.FILES
    receiver = request.upload_handlers[0]
    if not isinstance(receiver, Receiver):
        raise InputError("Choose a file to upload.")
    if receiver.problem:
        raise receiver.problem
    if not receiver.received:
        raise InputError("Choose a file to upload.")
    paths = request.POST.getlist("paths") or [upload.name for upload in receiver.received]
    if not len(files.getlist("files")) == len(receiver.received) == len(paths):
        raise InputError("The upload was cut short, or it does not have one of `paths` for each of its `files`.")
    return [Upload(path, upload.path) for path, upload in zip(paths, receiver.received, strict=True)]
