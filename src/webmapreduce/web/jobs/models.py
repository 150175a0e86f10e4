from pathlib import Path
from typing import Any

from django.db import models
from django.db.models import Q

from webmapreduce.model.errors import Failure
from webmapreduce.model.job import SortOrder
from webmapreduce.model.pipeline import Pipeline
from webmapreduce.model.report import Progress
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs import steps


class JobSettings(models.Model):
    """All that the workbench holds. In a pipeline, the row's own settings are those of the last step."""

    name = models.CharField(max_length=200)
    engine = models.CharField(max_length=16, default="")  # chosen by the input's size if it is empty
    earlier_steps = models.JSONField(default=list)

    step_name = models.CharField(max_length=64, default="step1")
    language = models.CharField(max_length=64)
    mapper = models.TextField()
    reducer = models.TextField()
    map_only = models.BooleanField(default=False)
    combiner = models.TextField(default="")  # none if it is empty
    combine_with_reducer = models.BooleanField(default=False)
    input_paths = models.JSONField(default=list)
    skip_header = models.BooleanField(default=False)
    sort = models.CharField(max_length=32, default=SortOrder.ALPHABETIC.value)
    maps = models.PositiveIntegerField(null=True)
    reduces = models.PositiveIntegerField(default=1)
    params = models.JSONField(default=dict)
    side_files = models.JSONField(default=dict)
    repeat = models.PositiveIntegerField(default=1)
    until_zero = models.CharField(max_length=200, default="")

    datasets = models.ManyToManyField(Dataset, related_name="%(class)ss")  # those behind the paths
    footprint = models.PositiveBigIntegerField(default=0)  # what it adds to its owner's storage
    created = models.DateTimeField(auto_now_add=True)

    CODE = ("mapper", "reducer", "combiner", "earlier_steps")  # which lists leave in the database

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "engine", "earlier_steps", *steps.FIELDS)}

    def step_settings(self) -> list[steps.StepSettings]:
        return [*self.earlier_steps, {name: getattr(self, name) for name in steps.FIELDS}]

    def paths_by_step(self) -> list[list[str]]:
        return [step["input_paths"] for step in self.step_settings()]

    def pipeline(self) -> Pipeline:
        return steps.pipeline_of(self.name, self.step_settings())


class Configuration(JobSettings):
    """One version of a saved configuration. Its name ties the versions together."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="configurations")
    current = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "name"], condition=Q(current=True), name="one_current")]

    def versions(self) -> "models.QuerySet[Configuration]":
        return Configuration.objects.filter(owner_id=self.owner_id, name=self.name).order_by("-id")


class SharedConfiguration(JobSettings):
    """A copy that an instructor has given to a course."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="configurations")


class Queued(models.Model):
    """A row that is also an entry in the queue: see queue.py."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        KILLED = "killed"

    ACTIVE = (State.QUEUED, State.RUNNING)

    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    lease = models.DateTimeField(null=True)
    kill_requested = models.BooleanField(default=False)
    started = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)
    progress = models.JSONField(default=dict)
    error = models.JSONField(null=True)

    class Meta:
        abstract = True

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def failure(self) -> Failure | None:
        return Failure.loaded(self.error) if self.error else None


class Job(JobSettings, Queued):
    owner = models.ForeignKey(User, models.PROTECT, related_name="jobs")
    course = models.ForeignKey(Course, models.SET_NULL, null=True, related_name="jobs")  # whose staff can read it
    test = models.BooleanField(default=False)
    is_step = models.BooleanField(default=False)  # it holds the result of an earlier step of some pipeline
    fingerprint = models.CharField(max_length=64, default="", db_index=True)  # the same for the same work
    on_cluster = models.BooleanField(default=False, db_index=True)  # see cluster.py
    application = models.JSONField(null=True)  # the latest on YARN
    rounds = models.PositiveIntegerField(default=1)

    counters = models.JSONField(default=dict)
    measures = models.JSONField(default=dict)
    notes = models.JSONField(default=list)
    output = models.OneToOneField(Dataset, models.SET_NULL, null=True, related_name="made_by")

    @property
    def location(self) -> str:
        return f"jobs/{self.id}"

    @property
    def folder(self) -> Path:
        return site.settings().data / self.location

    @property
    def shares(self) -> Progress:
        return Progress(**self.progress)

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.ended and self.started else None


class StepLink(models.Model):
    """Which job holds the result of an earlier step. It may be one that ran before this pipeline was submitted."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="links")
    number = models.PositiveIntegerField()
    step = models.ForeignKey(Job, models.CASCADE, related_name="uses")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="one_for_each_step")]

    def __str__(self) -> str:
        return f"step {self.number + 1} of job {self.job_id}"


class Submission(models.Model):
    """Counts against the rate limits, even if its job has been deleted."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="submissions")
    test = models.BooleanField()
    time = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.owner} at {self.time}"
