"""A job's settings, checked in one place for the workbench and the API."""

from collections.abc import Sequence
from typing import Any

from django import forms

from webmapreduce.languages.language import Language
from webmapreduce.model.job import SortOrder
from webmapreduce.web import site

DEFAULT_NAME = "Untitled job"
NO_CODE = {"required": "It has no code yet."}


class Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Browsers send each line end as CRLF, and JSON can hold halves of characters."""
        return (super().to_python(value) or "").replace("\r\n", "\n").encode(errors="replace").decode()


class SettingsForm(forms.Form):
    name = Text(label="Job Name", max_length=200, required=False)
    language = forms.CharField(label="Source Code Language", max_length=64, widget=forms.Select)
    mapper = Text(label="Mapper", strip=False, widget=forms.Textarea, error_messages=NO_CODE)
    reducer = Text(label="Reducer", strip=False, widget=forms.Textarea, error_messages=NO_CODE)
    combiner = Text(label="Combiner", strip=False, widget=forms.Textarea, required=False)
    combine_with_reducer = forms.BooleanField(label="Use the reducer as the combiner", required=False)
    maps = forms.IntegerField(label="Number of Map Tasks", required=False)
    reduces = forms.IntegerField(label="Number of Reduce Tasks", required=False)
    sort = forms.ChoiceField(label="Sort Order", choices=[(order.value, order.title()) for order in SortOrder])

    use_required_attribute = False  # the editors hide their text areas

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        limits = site.settings().limits
        self.fields["maps"].widget.attrs |= {"min": 1, "max": limits.map_tasks, "placeholder": "automatic"}
        self.fields["reduces"].widget.attrs |= {"min": 1, "max": limits.reduce_tasks, "placeholder": "1"}

    def offer(self, languages: Sequence[Language]) -> None:
        self.fields["language"].widget.choices = [(each.id, each.name) for each in languages]

    def clean_combiner(self) -> str:
        return str(self.cleaned_data["combiner"] if self.cleaned_data["combiner"].strip() else "")

    def clean_name(self) -> str:
        return str(self.cleaned_data["name"] or DEFAULT_NAME)

    def clean_reduces(self) -> int:
        return 1 if self.cleaned_data["reduces"] is None else int(self.cleaned_data["reduces"])
