from decimal import Decimal
from pathlib import Path

from django.db import models

from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.assignments.comparison import Difference
from webmapreduce.web.assignments.matching import Rules
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs.models import Queued


class Assignment(models.Model):
    """It holds its own copy of all that it needs. Its steps' paths are within a case's folder: see paths.py."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=120)
    brief = models.TextField()
    due = models.DateTimeField()
    solution = models.JSONField()
    starter = models.JSONField(default=list)
    slots = models.JSONField(default=list)  # for each entry of a case's folder, its name and the solution's own path
    examples = models.TextField(
        default=""
    )  # the gallery entries that would give the solution away, with spaces between
    ignore_order = models.BooleanField(default=True)
    tolerance = models.FloatField(null=True, blank=True)
    relative = models.BooleanField(default=False)

    class Meta:
        ordering = ["due", "id"]

    def __str__(self) -> str:
        return self.title

    @property
    def rules(self) -> Rules:
        tolerance = None if self.tolerance is None else Decimal(str(self.tolerance))
        return Rules(self.ignore_order, tolerance, self.relative)

    @property
    def ready(self) -> bool:
        """Whether there is an input to check on, and every input has its expected output."""
        return self.cases.filter(hidden=False).exists() and not self.cases.filter(expected="").exists()

    @property
    def needs_attention(self) -> bool:
        """Whether it will stay unready until an instructor acts."""
        failed = self.cases.filter(runs__work=None, runs__passed=False)
        return failed.exists() or not self.cases.filter(hidden=False).exists()


class Case(models.Model):
    """One set of inputs. A hidden one has no dataset, so that no path leads to it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="cases")
    owner = models.ForeignKey(User, models.PROTECT, related_name="cases")  # whose quota it counts against
    hidden = models.BooleanField()
    number = models.PositiveIntegerField()  # hidden ones are counted apart
    path = models.CharField(max_length=255)  # what programs are told that its folder is called
    location = models.TextField()
    dataset = models.OneToOneField(Dataset, models.RESTRICT, null=True, related_name="case")
    size = models.PositiveBigIntegerField()
    footprint = models.PositiveBigIntegerField()
    expected = models.TextField(default="")  # where the present solution's output is, once there is one
    expected_lines = models.PositiveBigIntegerField(default=0)
    expected_size = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["hidden", "number"]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return f"{'Hidden' if self.hidden else 'Visible'} input {self.number}"

    @property
    def root(self) -> Path:
        return site.settings().data / self.location

    @property
    def expected_root(self) -> Path:
        return site.settings().data / self.expected


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    student = models.ForeignKey(User, models.CASCADE, related_name="extensions")
    due = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_extension")]

    def __str__(self) -> str:
        return f"{self.student} until {self.due}"


class Work(models.Model):
    """The code that a student had when they pressed Check or Hand In."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="works")
    owner = models.ForeignKey(User, models.CASCADE, related_name="works")
    handed_in = models.BooleanField()
    steps = models.JSONField()
    footprint = models.PositiveBigIntegerField()
    created = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.kind} by {self.owner}"

    @property
    def kind(self) -> str:
        return "Hand-in" if self.handed_in else "Check"


class Run(Queued):
    """Some work, or the solution, on one case. It is not a Job, so nothing that shows jobs can show it."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="runs")
    work = models.ForeignKey(Work, models.CASCADE, null=True, related_name="runs")  # none for the solution
    is_regrade = models.BooleanField(default=False)
    passed = models.BooleanField(null=True, db_index=True)  # a run that ends with none is tried again
    difference = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "case"], name="one_run")]

    def __str__(self) -> str:
        return f"run {self.id}"

    @property
    def found(self) -> Difference | None:
        return Difference(**self.difference) if self.difference else None
