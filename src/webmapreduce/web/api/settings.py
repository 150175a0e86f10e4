"""A job's settings as JSON, for jobs and configurations alike."""

from typing import Any

from ninja import Field, Schema
from pydantic import ConfigDict

from webmapreduce.model.job import SortOrder
from webmapreduce.web.jobs.forms import Draft, Typed, draft_of


class StepIn(Schema):
    model_config = ConfigDict(extra="forbid")  # a misspelled field must not pass for a default

    language: str = Field(..., description="A language's id, such as python3.")
    mapper: str = Field(..., description="Source code.")
    reducer: str = Field("", description="Source code. It is needed unless map_only is true.")
    map_only: bool = Field(False, description="Have no reducer: the mapper's pairs are the output.")
    combiner: str | None = Field(None, description="Source code, in the form of a reducer.")
    combine_with_reducer: bool = Field(False, description="Use the reducer as the combiner, in place of that.")
    input_text: str | None = Field(None, description="Input, which is stored as a dataset.")
    input_paths: list[str] = Field([], description="Paths under /shared, /courses/SLUG or /users/NAME, or step:NAME.")
    skip_header: bool = Field(False, description="Leave out the first line of each input file.")
    sort: SortOrder = Field(SortOrder.ALPHABETIC, description=f"One of {', '.join(SortOrder)}.")
    maps: int | None = Field(None, description="Map tasks. By default, chosen from the input's size.")
    reduces: int | None = Field(None, description="Reduce tasks. By default, one.")
    params: dict[str, str] = Field({}, description="Each parameter's name and value.")
    side_files: dict[str, str] = Field({}, description="Each side file's name and path.")
    repeat: int | None = Field(None, description="Rounds, each on the output of the one before. By default, one.")
    until_zero: str = Field("", description="End the rounds early when the counter of this name is zero.")
    step_name: str = Field("", description="In a pipeline. By default, step1, step2 and so on.")

    def fields(self) -> dict[str, Any]:
        typed = [] if self.input_text is None else [Typed(self.input_text)]
        return self.model_dump() | {"input_paths": [*self.input_paths, *typed]}


class SettingsIn(StepIn):
    name: str = Field("", description="Any text, up to 200 characters.")
    engine: str = Field(
        "", description="local or hadoop, if the site offers it. By default, chosen by the input's size."
    )
    earlier_steps: list[StepIn] = Field([], description="For a pipeline: the steps before this one, with these fields.")

    def draft(self, course: str = "") -> Draft:
        steps = [step.fields() for step in (*self.earlier_steps, self)]
        return draft_of({"name": self.name, "engine": self.engine, "course": course}, steps, own_labels=False)


class SettingsOut(Schema):
    id: int
    name: str
    engine: str
    step_name: str
    language: str
    map_only: bool
    combine_with_reducer: bool
    input_paths: list[str]
    skip_header: bool
    sort: str
    maps: int | None
    reduces: int
    params: dict[str, str]
    side_files: dict[str, str]
    repeat: int
    until_zero: str
