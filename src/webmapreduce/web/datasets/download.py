"""Send files to the user."""

from collections.abc import Iterable

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from webmapreduce.model.units import printable
from webmapreduce.storage.archives import zipped
from webmapreduce.storage.paging import parts_in, whole_lines
from webmapreduce.storage.spreadsheet import as_csv
from webmapreduce.web.accounts.models import User
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.models import Dataset


def dataset_response(user: User, dataset: Dataset) -> HttpResponseBase:
    """A file as it is stored, and a folder as a zip archive."""
    files = tree.files_at(user, dataset.path)
    if dataset.root.is_dir():
        archive = zipped(files, dataset.path.removesuffix(dataset.name))
        return attachment(archive, f"{dataset.name}.zip", "application/zip")
    name, kind = printable(dataset.name), "application/octet-stream"
    return FileResponse(dataset.root.open("rb"), as_attachment=True, filename=name, content_type=kind)


def output_response(output: Dataset, *, csv: bool = False) -> StreamingHttpResponse:
    blocks = whole_lines(parts_in(output.root))
    if csv:
        return attachment(as_csv(blocks), f"{output.name}.csv", "text/csv; charset=utf-8")
    response = attachment(blocks, f"{output.name}.tsv", "text/plain; charset=utf-8")
    response["Content-Length"] = output.size
    return response


def attachment(chunks: Iterable[bytes], name: str, kind: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, printable(name))}
    return StreamingHttpResponse(filter(None, chunks), content_type=kind, headers=headers)
