from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from webmapreduce.web.api.paging import paged
from webmapreduce.web.datasets import store, tree
from webmapreduce.web.datasets.download import dataset_response
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.datasets.views import add_uploads
from webmapreduce.web.pages import Request

# The files are streamed by our own handler, so this form is described by hand.
UPLOAD_FIELDS = {
    "files": {"type": "array", "items": {"type": "string", "format": "binary"}, "description": "Files or archives."},
    "paths": {"type": "array", "items": {"type": "string"}, "description": "Each file's name, with its folders."},
    "name": {"type": "string", "description": "The dataset's name. By default, the file's."},
    "encoding": {"type": "string", "description": "Of files with no byte-order mark. By default, utf-8."},
    "course": {"type": "string", "description": "Give it to the course with this short name. For its instructors."},
    "public": {"type": "boolean", "description": "Publish it under /shared. For administrators."},
}
UPLOAD = {"multipart/form-data": {"schema": {"type": "object", "properties": UPLOAD_FIELDS, "required": ["files"]}}}

router = Router()


class DatasetOut(Schema):
    id: int
    path: str
    kind: Dataset.Kind
    size: int
    lines: int
    files: int
    created: datetime


class Rename(Schema):
    name: str = Field(..., description="The last part of its path.")


@router.post("", response={200: DatasetOut, 201: DatasetOut}, openapi_extra={"requestBody": {"content": UPLOAD}})
def upload_a_dataset(request: Request) -> Any:
    """A multipart form. Answers 200, with the earlier dataset, if you have stored the same content before."""
    dataset, new = add_uploads(request)
    return Status(201 if new else 200, dataset)


@router.get("", response=list[DatasetOut])
@paged
def list_datasets(request: Request) -> QuerySet[Dataset]:
    """Yours, your courses' and the public ones, without jobs' outputs."""
    return tree.readable(request.user).exclude(kind=Dataset.Kind.OUTPUT).order_by("path")


@router.get("/{int:dataset_id}", response=DatasetOut)
def get_a_dataset(request: Request, dataset_id: int) -> Dataset:
    return get_object_or_404(tree.readable(request.user), id=dataset_id)


@router.get("/{int:dataset_id}/content")
def download_a_dataset(request: Request, dataset_id: int) -> HttpResponseBase:
    """A folder comes as a zip archive."""
    return dataset_response(request.user, get_a_dataset(request, dataset_id))


@router.patch("/{int:dataset_id}", response=DatasetOut)
def rename_a_dataset(request: Request, dataset_id: int, given: Rename) -> Dataset:
    dataset = get_object_or_404(tree.changeable(request.user), id=dataset_id)
    store.rename(dataset, given.name)
    return dataset


@router.delete("/{int:dataset_id}", response={204: None})
def delete_a_dataset(request: Request, dataset_id: int) -> Any:
    """Refused while a job is using it."""
    store.remove(get_object_or_404(tree.changeable(request.user), id=dataset_id))
    return Status(204, None)
