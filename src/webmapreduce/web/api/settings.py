"""A job's settings as JSON, for jobs and configurations alike."""

from typing import Any

from ninja import Field, Schema
from pydantic import ConfigDict

from webmapreduce.model.job import SortOrder
from webmapreduce.web.jobs.actions import Input, Typed
from webmapreduce.web.jobs.forms import SettingsForm
from webmapreduce.web.pages import cleaned


class SettingsIn(Schema):
    model_config = ConfigDict(extra="forbid")  # a misspelled field must not pass for a default

    name: str = Field("", description="Any text, up to 200 characters.")
    language: str = Field(..., description="A language's id, such as python3.")
    mapper: str = Field(..., description="Source code.")
    reducer: str = Field(..., description="Source code.")
    combiner: str | None = Field(None, description="Source code, in the form of a reducer.")
    combine_with_reducer: bool = Field(False, description="Use the reducer as the combiner, in place of that.")
    input_text: str | None = Field(None, description="Input, which is stored as a dataset.")
    input_paths: list[str] = Field([], description="Paths under /shared or /users/NAME.")
    sort: SortOrder = Field(SortOrder.ALPHABETIC, description="alphabetic or numeric.")
    maps: int | None = Field(None, description="Map tasks. By default, chosen from the input's size.")
    reduces: int | None = Field(None, description="Reduce tasks. By default, one.")

    def settings(self) -> dict[str, Any]:
        form = SettingsForm(self.model_dump())
        for name, field in form.fields.items():
            field.label = name
        return cleaned(form)

    def inputs(self) -> list[Input]:
        return [*self.input_paths, *([] if self.input_text is None else [Typed(self.input_text)])]


class SettingsOut(Schema):
    id: int
    name: str
    language: str
    combine_with_reducer: bool
    input_paths: list[str]
    sort: str
    maps: int | None
    reduces: int
