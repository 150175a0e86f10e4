from zoneinfo import ZoneInfo

from django.db import models

from webmapreduce.web.accounts.models import User


class Course(models.Model):
    name = models.CharField(max_length=120)
    slug = models.SlugField(max_length=40, unique=True, error_messages={"unique": "Another course has that name."})
    time_zone = models.CharField(max_length=64)
    languages = models.JSONField(default=list, blank=True)  # their ids; with none, all that the site offers
    code = models.CharField(max_length=32, db_index=True, default="")  # empty while joining is closed
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> str:
        return f"/courses/{self.slug}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def allows(self, language: str) -> bool:
        return not self.languages or language in self.languages

    def students(self) -> "models.QuerySet[Membership]":
        enrolled = self.memberships.filter(role=Membership.Role.STUDENT, accepted=True)
        return enrolled.select_related("user").order_by("user__username")


class Membership(models.Model):
    """Until it is accepted it is only an invitation, and gives neither side any sight of the other."""

    class Role(models.TextChoices):
        STUDENT = "student"
        ASSISTANT = "assistant"
        INSTRUCTOR = "instructor"

    STAFF = (Role.ASSISTANT, Role.INSTRUCTOR)

    course = models.ForeignKey(Course, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.STUDENT)
    accepted = models.BooleanField(default=False)
    joined = models.DateTimeField(null=True)  # when it was accepted, if that is known
    # As this course's roster has them.
    name = models.CharField(max_length=200, default="")
    student_id = models.CharField(max_length=64, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_membership")]

    def __str__(self) -> str:
        return self.name or self.user.username

    @property
    def is_staff(self) -> bool:
        return self.role in self.STAFF

    @property
    def is_instructor(self) -> bool:
        return self.role == self.Role.INSTRUCTOR


class Origin(models.Model):
    """The course that created an account. It outlasts the membership."""

    user = models.OneToOneField(User, models.CASCADE, related_name="origin")
    course = models.ForeignKey(Course, models.CASCADE, related_name="origins")
    inherited = models.BooleanField(
        default=False
    )  # from a removed course: it goes with this one, which cannot reset it

    def __str__(self) -> str:
        return f"{self.user}, created by {self.course}"
