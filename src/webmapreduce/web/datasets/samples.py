"""Put the gallery's sample datasets under /shared."""

from collections.abc import Iterable
from pathlib import Path

from webmapreduce.gallery.samples import SAMPLES, SITE_PREFIX, write_sample
from webmapreduce.storage.importing import Upload
from webmapreduce.storage.listing import list_files
from webmapreduce.web import site
from webmapreduce.web.datasets import store
from webmapreduce.web.datasets.models import Dataset


def add_samples_once() -> None:
    """So one that an administrator removes stays away, until someone opens an example that reads it."""
    mark = site.settings().data / "samples-added"
    if not mark.exists():
        provide(SITE_PREFIX + name for name in SAMPLES)
        mark.touch()


def provide(paths: Iterable[str]) -> None:
    """Make any missing sample that these paths lie in."""
    tops = {"/".join(path.split("/")[:3]) for path in paths}
    for name, sample in SAMPLES.items():
        path = SITE_PREFIX + name
        if path in tops and not Dataset.objects.filter(path=path).exists():
            with site.scratch() as folder:
                write_sample(name, folder / name)
                uploads = [Upload(file.name, Path(file.location)) for file in list_files(folder / name, name)]
                dataset, _ = store.add(None, uploads, name=path.rpartition("/")[2], here=True)
            Dataset.objects.filter(id=dataset.id).update(description=sample.description)
