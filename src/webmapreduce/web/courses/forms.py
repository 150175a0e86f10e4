import functools
import zoneinfo
from typing import Any

from django import forms

from webmapreduce.web import site
from webmapreduce.web.courses.models import Course, Membership
from webmapreduce.web.jobs import languages
from webmapreduce.web.manage.forms import NamesForm


@functools.cache
def _zones() -> list[tuple[str, str]]:
    names = zoneinfo.available_timezones() - {"localtime", "Factory"}
    return [(name, name.replace("_", " ")) for name in sorted(names)]


class CourseForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(choices=_zones, help_text="Due dates are set and shown in it.")
    languages = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="Tick none to allow them all."
    )

    class Meta:
        model = Course
        fields = ["name", "slug", "time_zone", "languages"]
        labels = {"name": "Course name", "slug": "Short name"}
        help_texts = {"slug": "Such as cs101-spring. It is part of the course's paths, and cannot be changed."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["time_zone"] = self.instance.time_zone or site.settings().time_zone
        names = {name: name for name in self.instance.languages} | {x.id: x.name for x in languages.offered()}
        self.fields["languages"].choices = list(names.items())  # type: ignore[attr-defined]
        self.fields["slug"].disabled = bool(self.instance.id)

    def clean_slug(self) -> str:
        return str(self.cleaned_data["slug"]).lower()


class JoinForm(forms.Form):
    code = forms.CharField(label="Course code", help_text="Your instructor has it.", max_length=64)
    name = forms.CharField(label="Full name", help_text="For your instructor's lists.", max_length=200, required=False)


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Membership.Role.choices)


class AddPeopleForm(NamesForm, RoleForm):
    field_order = ["names", "role"]
