from django.db import models

from webmapreduce.storage.locations import AnyPath, locate
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.models import Course


class Dataset(models.Model):
    """A file or folder at the top of the tree: in /shared, /courses/SLUG, /users/USER/data or /users/USER/out."""

    class Kind(models.TextChoices):
        STORED = "stored"
        TYPED = "typed"  # stored, from Direct Input
        MOUNTED = "mounted"  # read where it is, and never changed or removed
        OUTPUT = "output"

    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="datasets")  # none if public
    course = models.ForeignKey(Course, models.PROTECT, null=True, related_name="datasets")  # its owner only pays for it
    kind = models.CharField(max_length=8, choices=Kind)
    path = models.CharField(max_length=255, unique=True)
    location = models.TextField()  # see shelf.py; datasets with the same content share one
    encoding = models.CharField(max_length=32, default="utf-8")
    size = models.PositiveBigIntegerField()
    footprint = models.PositiveBigIntegerField(default=0)  # what it adds to its owner's storage
    lines = models.PositiveBigIntegerField()
    files = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, db_index=True)
    description = models.TextField(default="")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def root(self) -> AnyPath:
        return locate(self.location, site.settings().data)
