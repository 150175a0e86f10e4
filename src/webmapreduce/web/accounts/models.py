from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import RegexValidator
from django.db import models


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=(username or "").lower())


class User(AbstractBaseUser):
    class Role(models.TextChoices):
        STUDENT = "student"
        INSTRUCTOR = "instructor"
        ADMIN = "admin", "Administrator"

    # The name is a folder in the user's paths.
    NAME_RULE = "Use letters a to z, digits and . _ - @ +, and start with a letter or digit."

    username = models.CharField(
        max_length=64,
        unique=True,
        error_messages={"unique": "A user of that name already exists."},
        validators=[RegexValidator(r"\A[a-z0-9][a-z0-9._@+-]*\Z", NAME_RULE)],
    )
    role = models.CharField(max_length=16, choices=Role, default=Role.STUDENT)
    is_active = models.BooleanField("may log in", default=True)
    from_ldap = models.BooleanField(default=False)  # the directory checks its password, and the site keeps none
    storage_mib = models.PositiveIntegerField("storage quota in MiB", null=True, blank=True)
    joined = models.DateTimeField(auto_now_add=True)

    USERNAME_FIELD = "username"
    objects: ClassVar[Users] = Users()

    @property
    def is_admin(self) -> bool:
        return self.role == User.Role.ADMIN


class Link(models.Model):
    """A one-time link that sets a user's password or, with no user, makes the first administrator."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"link for {self.user or 'the first administrator'}"


class Token(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=80)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.label


class RegistrationKey(models.Model):
    """Lets anyone who knows it sign up as a student, until it expires."""

    code = models.CharField(max_length=32, unique=True)
    label = models.CharField(max_length=80)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return self.label


class LoginFailure(models.Model):
    username = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64)
    time = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.username} from {self.address}"
