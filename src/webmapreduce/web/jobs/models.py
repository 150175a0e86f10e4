from pathlib import Path
from typing import Any

from django.db import models
from django.db.models import Q

from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.errors import Failure, SourceLine
from webmapreduce.model.job import JobSpec, SortOrder
from webmapreduce.model.limits import Limits
from webmapreduce.model.report import Progress
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.datasets.models import Dataset


class JobSettings(models.Model):
    """All that the workbench holds."""

    name = models.CharField(max_length=200)
    language = models.CharField(max_length=64)
    mapper = models.TextField()
    reducer = models.TextField()
    combiner = models.TextField(default="")  # none if it is empty
    combine_with_reducer = models.BooleanField(default=False)
    input_paths = models.JSONField(default=list)
    sort = models.CharField(max_length=16, default=SortOrder.ALPHABETIC.value)
    maps = models.PositiveIntegerField(null=True)
    reduces = models.PositiveIntegerField(default=1)

    datasets = models.ManyToManyField(Dataset, related_name="%(class)ss")  # those behind the paths
    footprint = models.PositiveBigIntegerField(default=0)  # what it adds to its owner's storage
    created = models.DateTimeField(auto_now_add=True)

    SETTINGS = (
        "name",
        "language",
        "mapper",
        "reducer",
        "combiner",
        "combine_with_reducer",
        "input_paths",
        "sort",
        "maps",
        "reduces",
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.SETTINGS}

    def spec(self, limits: Limits) -> JobSpec:
        """Without its input, which only `tree` can find."""
        combiner = self.reducer if self.combine_with_reducer else self.combiner or None
        order, sources = SortOrder(self.sort), (self.mapper, self.reducer)
        return JobSpec(self.language, *sources, (), order, self.maps, self.reduces, limits=limits, combiner=combiner)

    @property
    def language_name(self) -> str:
        names = {each.id: each.name for each in catalogue_of(site.settings()).usable()}
        return names.get(self.language, self.language)


class Configuration(JobSettings):
    """One version of a saved configuration. Its name ties the versions together."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="configurations")
    current = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "name"], condition=Q(current=True), name="one_current")]

    def versions(self) -> "models.QuerySet[Configuration]":
        return Configuration.objects.filter(owner_id=self.owner_id, name=self.name).order_by("-id")


class Job(JobSettings):
    """The row is also the job's entry in the queue: see queue.py."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        KILLED = "killed"

    ACTIVE = (State.QUEUED, State.RUNNING)

    owner = models.ForeignKey(User, models.PROTECT, related_name="jobs")
    test = models.BooleanField(default=False)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    lease = models.DateTimeField(null=True)
    kill_requested = models.BooleanField(default=False)
    started = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)

    progress = models.JSONField(default=dict)
    counters = models.JSONField(default=dict)
    measures = models.JSONField(default=dict)
    notes = models.JSONField(default=list)
    error = models.JSONField(null=True)
    output = models.OneToOneField(Dataset, models.SET_NULL, null=True, related_name="made_by")

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def parts(self) -> int:
        return 1 if self.test else self.reduces

    @property
    def folder(self) -> Path:
        return site.settings().data / "jobs" / str(self.id)

    @property
    def failure(self) -> Failure | None:
        if not self.error:
            return None
        return Failure(**self.error | {"lines": tuple(SourceLine(**line) for line in self.error["lines"])})

    @property
    def shares(self) -> Progress:
        return Progress(**self.progress)

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.ended and self.started else None


class Submission(models.Model):
    """Counts against the rate limits, even if its job has been deleted."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="submissions")
    test = models.BooleanField()
    time = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.owner} at {self.time}"
