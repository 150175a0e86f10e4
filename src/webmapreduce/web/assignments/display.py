"""Kept code, in the form in which a page shows it."""

from collections.abc import Sequence
from typing import Any

from webmapreduce.web.assignments.models import Assignment
from webmapreduce.web.assignments.paths import runnable
from webmapreduce.web.jobs.steps import StepSettings, pipeline_of


def code_of(assignment: Assignment, steps: Sequence[StepSettings]) -> dict[str, Any]:
    """As jobs/settings.html takes it."""
    return {"pipeline": pipeline_of(assignment.title, runnable(assignment, steps)), "earlier_steps": steps[:-1]}
