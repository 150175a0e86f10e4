"""Tell the user why a job that succeeded has no output."""

from webmapreduce.languages.language import Language
from webmapreduce.model.job import JobSpec
from webmapreduce.model.report import Counters
from webmapreduce.tasks.task import first_hint


def why_empty(job: JobSpec, language: Language, counters: Counters) -> list[str]:
    if counters.reduce_output_records:
        return []
    if not counters.map_input_records:
        skipped = "" if job.inputs else " Files whose names start with . or _ are skipped."
        return [f"The output is empty because the input is empty.{skipped}"]
    role, source = ("reducer", job.reducer) if counters.map_output_records else ("mapper", job.mapper)
    hint = first_hint(language.empty_hints, source)
    return [f"The output is empty because the {role} emitted nothing. {hint}".strip()]
