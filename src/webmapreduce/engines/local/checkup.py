"""Try the sandbox and the languages for real."""

from pathlib import Path

from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.output import part_name
from webmapreduce.languages.cache import folder_in
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.languages.language import Language
from webmapreduce.model.job import JobSpec, Role
from webmapreduce.sandbox.launch import SYSTEM
from webmapreduce.settings import Settings
from webmapreduce.storage.listing import list_files


def self_test(engine: LocalEngine, language: Language) -> str:
    """What goes wrong when the language's starter counts some words, or nothing. A pass is remembered."""
    with engine.sandbox.scratch(engine.scratch) as folder:
        (folder / "words").write_text("b é\nb\n", encoding="utf-8")
        sources = language.starter(Role.MAPPER), language.starter(Role.REDUCER)
        job = JobSpec(language.id, *sources, tuple(list_files(folder / "words", "words")))
        result = engine.run(job, folder / "counts", lambda progress: None)
        if result.failure:
            problem = f"{result.failure}\n{''.join(task.log for task in result.tasks)}".strip()
        else:
            counts = (folder / "counts" / part_name(0)).read_text(encoding="utf-8")
            problem = "" if counts == "b\t2\né\t1\n" else f"Its word count gave {counts!r}."
    if problem:
        _mark(language).unlink(missing_ok=True)
    else:
        folder_in(language.cache, "passed")
        _mark(language).touch()
    return problem


def has_passed(language: Language) -> bool:
    """Since its files or its tools last changed."""
    return _mark(language).exists()


def _mark(language: Language) -> Path:
    return language.cache / "passed" / f"{language.id}-{language.fingerprint}"


def exposure(settings: Settings) -> str:
    """Why students' programs could read the data folder or the cache, or nothing."""
    languages = catalogue_of(settings).usable()
    for grant in (*SYSTEM, *(path for language in languages for path in language.grants)):
        for folder in {settings.data, *(language.cache for language in languages)}:
            if folder.is_relative_to(Path(grant).resolve()):
                return f"{folder} lies inside {grant}, which students' programs can read. Choose another folder."
    return ""
