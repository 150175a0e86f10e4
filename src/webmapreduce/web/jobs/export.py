"""Send a job or a configuration as a pipeline file."""

from django.http import HttpResponseBase
from django.utils.text import slugify

from webmapreduce.pipelines import files
from webmapreduce.web.datasets.download import attachment
from webmapreduce.web.jobs.models import JobSettings


def pipeline_response(row: JobSettings) -> HttpResponseBase:
    name = f"{slugify(row.name)[:60] or 'pipeline'}.toml"
    return attachment([files.dump(row.pipeline()).encode()], name, "application/toml")
