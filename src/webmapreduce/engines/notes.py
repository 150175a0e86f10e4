"""Tell the user why a job that succeeded has no output."""

from webmapreduce.languages.language import Language
from webmapreduce.model.job import JobSpec, Role
from webmapreduce.model.report import JobResult
from webmapreduce.tasks.task import first_hint

HINTED_CHARACTERS = 20_000  # a pattern may take more than linear time


def why_empty(job: JobSpec, language: Language, result: JobResult) -> list[str]:
    if result.output.records:
        return []
    counters = result.counters
    if not counters.map_input_records:
        skipped = "" if job.inputs else " Files whose names start with . or _ are skipped."
        return [f"The output is empty because the input is empty.{skipped}"]
    earlier = Role.COMBINER if counters.map_output_records else Role.MAPPER
    role = Role.REDUCER if counters.reduce_input_records else earlier
    hint = first_hint(language.empty_hints, job.sources[role][:HINTED_CHARACTERS])
    return [f"The output is empty because the {role} emitted nothing. {hint}".strip()]
