from typing import Any

from django import forms
from django.contrib.auth import forms as auth

from webmapreduce.model.errors import HostError, QuotaError
from webmapreduce.web.accounts.access import count_login, forgive
from webmapreduce.web.accounts.credentials import key_is_valid
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.enrolment import course_of_code
from webmapreduce.web.courses.forms import JoinForm

PASSWORD_RULE = "At least 8 characters, and not a common password."


class LoginForm(auth.AuthenticationForm):
    error_messages = {"invalid_login": "That username and password do not match an account that may log in."}

    def clean(self) -> dict[str, Any]:
        if self.errors or not self.request:
            return self.cleaned_data
        username = self.cleaned_data["username"].lower()[:64]
        try:
            failure = count_login(username, self.request.META.get("REMOTE_ADDR", ""))
        except QuotaError as error:
            raise forms.ValidationError(str(error)) from error
        try:
            values = super().clean()
        except HostError as error:
            failure.delete()  # no password was tried
            raise forms.ValidationError(str(error)) from error
        forgive(username)
        return values


class ShortHelp(forms.Form):
    """Django's own help for a new password is a list that reads as a warning."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name.endswith("password1"):
                field.help_text = PASSWORD_RULE
            elif name.endswith("password2"):
                field.label, field.help_text = "Password again", ""


class NewUserForm(ShortHelp, auth.BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth.UsernameField}

    def clean_username(self) -> str:
        return str(self.cleaned_data["username"]).lower()


class SignUpForm(NewUserForm):
    key = forms.CharField(
        label="Registration key", help_text="This is your course's code. Your instructor has it.", max_length=64
    )
    name = JoinForm.base_fields["name"]
    field_order = ["key", "name"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["key"].widget.attrs["autofocus"] = self.fields["username"].widget.attrs.pop("autofocus")

    def clean_key(self) -> str:
        self.course = course_of_code(self.cleaned_data["key"])
        if not self.course and not key_is_valid(self.cleaned_data["key"]):
            raise forms.ValidationError("That key is wrong or has expired.")
        return str(self.cleaned_data["key"])

    def validate_unique(self) -> None:
        if "key" not in self.errors:  # or a stranger could learn which names exist
            super().validate_unique()


class SetPasswordForm(ShortHelp, auth.SetPasswordForm):  # type: ignore[type-arg]
    pass


class ChangePasswordForm(ShortHelp, auth.PasswordChangeForm):
    pass


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=80)
