"""The archive that travels with a job: our task runner, the language's harness, the built programs and the plan."""

import importlib.util
import io
import pickle
import tarfile
import zipfile
from pathlib import Path

from webmapreduce.engines.hadoop.plan import PLAN, Plan
from webmapreduce.languages.language import Language

PACKAGE = Path(__file__).resolve().parents[2]
CODE = ("", "model", "sandbox", "tasks", "languages", "engines", "engines/hadoop")


def copies_for(language: Language) -> dict[str, Path]:
    """What must travel, by the way that the language's commands spell it."""
    paths = {path: Path(path) for path in (*map(str, language.folders), *language.libraries)}
    return paths | ({"{prepared}": language.prepared} if language.prepare else {})


def places_in_bundle(language: Language) -> dict[str, str]:
    """Each keeps its own name, which may matter, as a jar's ending does."""
    copies = copies_for(language).items()
    return {word: f"language/{number}/{path.name}" for number, (word, path) in enumerate(copies)}


def tool_places(language: Language) -> dict[str, dict[str, str]]:
    placeholders = {tool: [f"{{{tool}}}", f"{{{tool}_prefix}}"] for tool in language.tools}
    return {tool: dict(zip(words, language.command(words), strict=True)) for tool, words in placeholders.items()}


def write_bundle(target: Path, plan: Plan, language: Language, side_files: dict[str, Path]) -> None:
    with tarfile.open(target, "w", dereference=True) as archive:
        archive.add(Path(__file__).with_name("start.py"), "start.py")
        _add(archive, "code.zip", _zipped_code())
        for word, path in copies_for(language).items():
            archive.add(path, plan.moved[word])
        for role, program in plan.programs.items():
            archive.add(program.folder, role)
        for name, path in side_files.items():
            archive.add(path, f"side/{name}")
        _add(archive, PLAN, pickle.dumps(plan, protocol=5))


def _zipped_code() -> bytes:
    """As one file, because a NodeManager may start a process for each file that it unpacks."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", strict_timestamps=False) as archive:
        for source in (file for folder in CODE for file in (PACKAGE / folder).glob("*.py")):
            name = source.relative_to(PACKAGE.parent)
            archive.write(source, name)
            # A node whose Python is of another version passes over this, and compiles the source.
            if (compiled := Path(importlib.util.cache_from_source(str(source)))).exists():
                archive.write(compiled, name.with_suffix(".pyc"))
    return data.getvalue()


def _add(archive: tarfile.TarFile, name: str, data: bytes) -> None:
    entry = tarfile.TarInfo(name)
    entry.size = len(data)
    archive.addfile(entry, io.BytesIO(data))
