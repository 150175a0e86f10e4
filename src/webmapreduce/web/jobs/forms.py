"""A job's settings, checked in one place for the workbench and the API."""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms

from webmapreduce.languages.language import Language
from webmapreduce.model.errors import InputError
from webmapreduce.model.job import HADOOP, LOCAL, SortOrder
from webmapreduce.model.units import printable
from webmapreduce.web import site
from webmapreduce.web.jobs.steps import StepSettings
from webmapreduce.web.pages import cleaned

DEFAULT_NAME = "Untitled job"
NO_CODE = "It has no code yet."
ENGINE_NAMES = {LOCAL: "This server", HADOOP: "The Hadoop cluster"}


@dataclass(frozen=True)
class Typed:
    """Input that is given as text, and not as a path."""

    text: str


Input = str | Typed


@dataclass(frozen=True)
class Draft:
    """A job or a pipeline whose fields are well formed. Each step's `input_paths` may still hold Typed."""

    name: str
    engine: str
    steps: list[StepSettings]
    course: str = ""  # its short name


class Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Browsers send each line end as CRLF, and JSON can hold halves of characters."""
        return (super().to_python(value) or "").replace("\r\n", "\n").encode(errors="replace").decode()


class Named(forms.Field):
    """A JSON object, or `NAME = VALUE` on each line. A value in double quotes is read as a JSON string."""

    def to_python(self, value: Any) -> dict[str, str]:
        if isinstance(value, dict):
            return {name: Text(strip=False).to_python(each) for name, each in value.items()}
        lines = [line.partition("=") for line in Text().to_python(value).split("\n") if line.strip()]
        named = {name.strip(): _unquoted(each.strip()) for name, _, each in lines}
        if not all(sign for _, sign, _ in lines) or len(named) < len(lines):
            raise forms.ValidationError("Give each a line of its own and a name of its own, with = after the name.")
        return named


def lines_of(named: dict[str, str]) -> str:
    def shown(value: str) -> str:
        return value if _unquoted(value.strip()) == value and value.isprintable() else json.dumps(value)

    return "\n".join(f"{name} = {shown(value)}" for name, value in named.items())


def _unquoted(text: str) -> str:
    with contextlib.suppress(ValueError):
        return str(json.loads(text)) if text.startswith('"') else text
    return text


def _box(placeholder: str) -> forms.Textarea:
    return forms.Textarea({"rows": 2, "placeholder": placeholder, "spellcheck": "false", "wrap": "off"})


class JobForm(forms.Form):
    name = Text(label="Job Name", max_length=200, required=False)
    engine = forms.ChoiceField(label="Run on", required=False)
    course = forms.CharField(label="Course", max_length=64, required=False, widget=forms.Select)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offered = [(name, ENGINE_NAMES[name]) for name in site.settings().engine_names]
        self.fields["engine"].choices = [("", "Automatic"), *offered]  # type: ignore[attr-defined]
        self.has_choice = len(offered) > 1

    def clean_name(self) -> str:
        return str(self.cleaned_data["name"] or DEFAULT_NAME)


class StepForm(forms.Form):
    step_name = Text(label="Step Name", max_length=64, required=False)
    language = forms.CharField(label="Source Code Language", max_length=64, widget=forms.Select)
    mapper = Text(label="Mapper", strip=False, widget=forms.Textarea, error_messages={"required": NO_CODE})
    reducer = Text(label="Reducer", strip=False, widget=forms.Textarea, required=False)
    map_only = forms.BooleanField(label="No reducer (map only)", required=False)
    combiner = Text(label="Combiner", strip=False, widget=forms.Textarea, required=False)
    combine_with_reducer = forms.BooleanField(label="Use the reducer as the combiner", required=False)
    maps = forms.IntegerField(label="Number of Map Tasks", required=False)
    reduces = forms.IntegerField(label="Number of Reduce Tasks", required=False)
    sort = forms.ChoiceField(
        label="Sort Order", choices=[(x.value, x.replace("-", ", ").capitalize()) for x in SortOrder]
    )
    skip_header = forms.BooleanField(label="Skip each file's header line", required=False)
    params = Named(label="Parameters", required=False, widget=_box("genre = jazz"))
    side_files = Named(label="Side Files", required=False, widget=_box("stop = /shared/stop-words\ntotal = step:count"))
    repeat = forms.IntegerField(label="Rounds", required=False)
    until_zero = Text(label="Stop when this counter is zero", max_length=200, required=False)

    use_required_attribute = False  # the editors hide their text areas

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        limits = site.settings().limits
        self.fields["maps"].widget.attrs |= {"min": 1, "max": limits.map_tasks, "placeholder": "automatic"}
        self.fields["reduces"].widget.attrs |= {"min": 1, "max": limits.reduce_tasks, "placeholder": "1"}
        self.fields["repeat"].widget.attrs |= {"min": 1, "max": limits.rounds, "placeholder": "1"}

    def offer(self, languages: Sequence[Language]) -> None:
        self.fields["language"].widget.choices = [(each.id, each.name) for each in languages]

    def clean_combiner(self) -> str:
        return str(self.cleaned_data["combiner"] if self.cleaned_data["combiner"].strip() else "")

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("reducer") == "" and not values.get("map_only"):
            self.add_error("reducer", NO_CODE)
        return values | {name: 1 for name in ("reduces", "repeat") if values.get(name) is None}


def draft_of(fields: dict[str, Any], steps: Sequence[dict[str, Any]], *, own_labels: bool = True) -> Draft:
    """Each of `steps` has a StepForm's fields, and its inputs as `input_paths`."""

    def values(form: forms.Form) -> dict[str, Any]:
        for name, field in () if own_labels else form.fields.items():
            field.label = name
        return cleaned(form)

    checked = []
    for number, step in enumerate(steps, 1):
        try:
            settings = values(StepForm(step))
        except InputError as error:
            raise InputError(
                f"In step {printable(str(step.get('step_name') or number)[:64])}: {error}"
                if len(steps) > 1
                else str(error)
            ) from error
        checked.append(
            settings | {"step_name": settings["step_name"] or f"step{number}", "input_paths": step["input_paths"]}
        )
    return Draft(**values(JobForm(fields)), steps=checked)
