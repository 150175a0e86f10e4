"""Share a saved configuration with a course."""

from pathlib import Path

from django.db import transaction

from webmapreduce.model.errors import InputError
from webmapreduce.model.pipeline import STEP
from webmapreduce.storage.importing import Upload
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets import store, tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs import languages
from webmapreduce.web.jobs.models import Configuration, SharedConfiguration
from webmapreduce.web.jobs.steps import with_paths


def share(configuration: Configuration, course: Course) -> None:
    """The class gets a copy, so saving a solution under the same name later gives nothing away."""
    owner, read = configuration.owner, []

    def readable_path(path: str) -> str:
        if path.startswith(STEP):
            return path
        for dataset in (place.dataset for place in tree.find(owner, path)):
            if dataset.kind == Dataset.Kind.TYPED and dataset.path == path:
                dataset, _ = store.add(owner, [Upload(dataset.name, Path(str(dataset.root)))], course=course)
                path = dataset.path
            elif dataset.owner_id and dataset.course_id != course.id:
                raise InputError(f"The class cannot read {path}. Upload it to the course, and save with that as input.")
            read.append(dataset)
        return path

    for step in configuration.step_settings():
        languages.require(step["language"], course)
    *earlier, last = (with_paths(step, readable_path) for step in configuration.step_settings())
    with transaction.atomic():
        course.configurations.filter(name=configuration.name).delete()
        settings = configuration.settings() | last | {"earlier_steps": earlier}
        SharedConfiguration.objects.create(course=course, **settings).datasets.add(*read)
