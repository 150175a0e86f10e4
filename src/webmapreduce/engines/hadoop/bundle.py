"""The archive that travels with a job: our task runner, the language's harness, the built programs and the plan."""

import io
import pickle
import tarfile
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
        for folder in CODE:
            for file in (*(PACKAGE / folder).glob("*.py"), *(PACKAGE / folder).glob("__pycache__/*.pyc")):
                archive.add(file, f"code/{file.relative_to(PACKAGE.parent)}")
        for word, path in copies_for(language).items():
            archive.add(path, plan.moved[word])
        for role, program in plan.programs.items():
            archive.add(program.folder, role)
        for name, path in side_files.items():
            archive.add(path, f"side/{name}")
        data, entry = pickle.dumps(plan, protocol=5), tarfile.TarInfo(PLAN)
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
