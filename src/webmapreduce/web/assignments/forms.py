import math
from typing import Any

from django import forms

from webmapreduce.gallery.catalogue import entries, entry_named
from webmapreduce.web.accounts.models import User
from webmapreduce.web.assignments import authoring
from webmapreduce.web.assignments.authoring import Steps
from webmapreduce.web.assignments.models import Assignment
from webmapreduce.web.assignments.paths import plain_name
from webmapreduce.web.courses.models import Course
from webmapreduce.web.jobs.forms import Text
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.jobs.steps import settings_of

MOST_LISTED = 40
BRIEF_CHARACTERS = 100_000


class Moment(forms.DateTimeField):
    """In the time zone that is active when the form is checked or drawn."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not 2000 <= value.year < 3000:
            raise forms.ValidationError("Check the year.")


class AssignmentForm(forms.ModelForm):  # type: ignore[type-arg]
    brief = Text(
        widget=forms.Textarea({"rows": 12}),
        max_length=BRIEF_CHARACTERS,
        help_text="In Markdown. Say exactly what the keys and values of the output should look like.",
    )
    due = Moment()
    solution_from = forms.ChoiceField(label="Solution", help_text="It is copied, and students never see it.")
    starter_from = forms.ChoiceField(label="Starter code", required=False, help_text="What students open on.")
    own_input = forms.BooleanField(
        label="Show students the solution's own input",
        required=False,
        initial=True,
        help_text="Without it, the files that programs read are named input, input-2 and so on.",
    )

    class Meta:
        model = Assignment
        fields = ["title", "brief", "due", "ignore_order", "tolerance", "relative"]
        labels = {
            "ignore_order": "Ignore the order of lines",
            "tolerance": "Numeric tolerance",
            "relative": "The tolerance is a share of the expected number",
        }
        help_texts = {
            "tolerance": "How far a number may be out, such as 0.001. Leave it empty to compare text exactly."
        }

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user, exists = user, bool(self.instance.id)
        self.fields["due"].help_text = f"In the course's time zone, {self.instance.course.time_zone}."
        keep = [("", "Keep the present one")] * exists
        sources = _sources(user)
        self.fields["solution_from"].choices = [*(keep or [("", "Choose one")]), *sources]  # type: ignore[attr-defined]
        self.fields["starter_from"].choices = [*keep, ("none", "The word count"), *sources]  # type: ignore[attr-defined]
        self.fields["solution_from"].required = not exists
        if exists:
            del self.fields["own_input"]

    def clean(self) -> dict[str, Any]:
        values = super().clean() or {}
        if not 0 <= (values.get("tolerance") or 0) < (1 if values.get("relative") else math.inf):
            self.add_error("tolerance", "It cannot be negative, and a share is less than 1: write 1% as 0.01.")
        return values

    def store(self) -> None:
        kind, _, name = self.cleaned_data["solution_from"].partition(":")
        if kind == "example":
            authoring.withhold(self.instance, name)
        solution, starter = self.steps("solution_from"), self.steps("starter_from")
        if self.instance.id:
            authoring.save(self.instance, solution, starter)
        else:
            own_input = self.cleaned_data["own_input"]
            authoring.create(self.instance, self.user, solution or [], starter, own_input=own_input)

    def steps(self, field: str) -> Steps | None:
        kind, _, name = self.cleaned_data[field].partition(":")
        if kind == "example":
            return list(map(settings_of, entry_named(name).pipeline.steps))
        if kind in ("job", "configuration"):
            return (self.user.jobs if kind == "job" else self.user.configurations).get(id=name).step_settings()
        return [] if kind == "none" else None


def _sources(user: User) -> list[tuple[str, list[tuple[str, str]]]]:
    saved = user.configurations.filter(current=True).order_by("-id").values_list("id", "name")
    jobs = user.jobs.filter(is_step=False, state=Job.State.SUCCEEDED).order_by("-id").values_list("id", "name")
    groups = {
        "Your saved configurations": [(f"configuration:{number}", name) for number, name in saved],
        "Your latest jobs": [(f"job:{number}", f"{name} (job {number})") for number, name in jobs[:MOST_LISTED]],
        "Gallery": [(f"example:{entry.id}", entry.title) for entry in entries()],
    }
    return [(title, choices) for title, choices in groups.items() if choices]


class CaseForm(forms.Form):
    """For each of the assignment's slots, a path or some text."""

    def __init__(self, assignment: Assignment, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.count = len(assignment.slots)
        for number, (name, path) in enumerate(assignment.slots):
            original = plain_name(path.rpartition("/")[2])
            whose = (f" in place of {original}" + f", as {name}" * (name != original)) * (self.count > 1)
            paths = forms.TextInput({"list": "paths", "spellcheck": "false", "autocomplete": "off"})
            lines = forms.Textarea({"rows": 3, "spellcheck": "false", "wrap": "off"})
            self.fields[f"path{number}"] = forms.CharField(label=f"Path{whose}", required=False, widget=paths)
            self.fields[f"text{number}"] = Text(label=f"Or text{whose}", required=False, strip=False, widget=lines)

    def clean(self) -> dict[str, Any]:
        if not self.errors and any(bool(path) == bool(text) for path, text in self.given()):
            each = " for each file" if self.count > 1 else ""
            raise forms.ValidationError(f"Give either a path or some text{each}.")
        return self.cleaned_data

    def given(self) -> list[tuple[str, str]]:
        return [(self.cleaned_data[f"path{n}"], self.cleaned_data[f"text{n}"]) for n in range(self.count)]


class ExtensionForm(forms.Form):
    student = forms.TypedChoiceField(coerce=int)
    due = Moment(label="Extended to", required=False, help_text="Leave it empty to take an extension back.")

    def __init__(self, course: Course, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        students = [(x.user_id, f"{x.name} ({x.user})" if x.name else str(x.user)) for x in course.students()]
        self.fields["student"].choices = [("", "Choose a student"), *students]  # type: ignore[attr-defined]
