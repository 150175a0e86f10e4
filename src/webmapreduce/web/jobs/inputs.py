"""Keep jobs and the datasets that they read in step."""

from collections.abc import Sequence
from typing import Any

from webmapreduce.model.errors import InputError
from webmapreduce.web.accounts.models import User
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.jobs.steps import with_paths


def datasets_behind(user: User, paths: Sequence[str], *, ask_store: bool = True) -> list[Dataset]:
    return [place.dataset for path in paths for place in tree.find(user, path, ask_store=ask_store)]


def follow_rename(dataset: Dataset, path: str, **_: Any) -> None:
    def moved(old: str) -> str:
        return path + old.removeprefix(dataset.path) if f"{old}/".startswith(f"{dataset.path}/") else old

    for rows in (dataset.jobs, dataset.configurations, dataset.sharedconfigurations):
        for row in rows.values("id", "input_paths", "side_files", "earlier_steps"):
            earlier = [with_paths(step, moved) for step in row["earlier_steps"]]
            rows.filter(id=row["id"]).update(**with_paths(dict(row), moved) | {"earlier_steps": earlier})


def refuse_if_in_use(dataset: Dataset, **_: Any) -> None:
    if job := dataset.jobs.filter(state__in=Job.ACTIVE).first():
        raise InputError(f"Job {job.id} is using {dataset.path}. Wait for it to end, or kill it.")
