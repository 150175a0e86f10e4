"""Try the sandbox and the languages for real, for `wmr doctor` and for a site's start."""

from pathlib import Path

from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.output import part_name
from webmapreduce.languages.language import Language, all_languages
from webmapreduce.model.job import JobSpec, Role
from webmapreduce.sandbox.launch import SYSTEM
from webmapreduce.storage.listing import list_files


def self_test(engine: LocalEngine, language: Language) -> str:
    """What goes wrong when the language's starter counts some words, or nothing."""
    with engine.sandbox.scratch(engine.scratch) as folder:
        (folder / "words").write_text("b é\nb\n", encoding="utf-8")
        sources = language.starter(Role.MAPPER), language.starter(Role.REDUCER)
        job = JobSpec(language.id, *sources, tuple(list_files(folder / "words", "words")))
        result = engine.run(job, folder / "counts", lambda progress: None)
        if result.failure:
            return f"{result.failure}\n{''.join(task.log for task in result.tasks)}".strip()
        counts = (folder / "counts" / part_name(0)).read_text(encoding="utf-8")
    return "" if counts == "b\t2\né\t1\n" else f"Its word count gave {counts!r}."


def exposure(data: Path) -> str:
    """Why students' programs could read the data folder, or nothing."""
    for grant in (*SYSTEM, *(path for language in all_languages().values() for path in language.grants)):
        if data.is_relative_to(Path(grant).resolve()):
            return f"{data} lies inside {grant}, which students' programs can read. Set WMR_DATA to another folder."
    return ""
