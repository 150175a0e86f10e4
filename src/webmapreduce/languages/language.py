"""A language: the folder that holds its manifest, harness and starter code."""

import functools
import glob
import os
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import Role
from webmapreduce.tasks.task import Hint

MANIFEST = "language.toml"


@dataclass(frozen=True)
class Language:
    id: str
    folder: Path
    name: str
    extensions: list[str]
    editor_mode: str
    install: str  # how to get the toolchain
    source_file: str
    build: list[str]
    build_error: str  # a pattern with the groups `line` and `message`
    run: list[str]
    env: dict[str, str]
    readable: list[str]  # paths or patterns
    hints: tuple[Hint, ...]  # for errors
    empty_hints: tuple[Hint, ...]  # for the source of a program that emitted nothing

    def starter(self, role: Role) -> str:
        return (self.folder / "starter" / f"{role}{self.extensions[0]}").read_text(encoding="utf-8")

    def command(self, words: list[str], role: Role) -> tuple[str, ...]:
        return tuple(word.format(role=role, **self._places()) for word in words)

    def environment(self) -> dict[str, str]:
        return {name: value.format(**self._places()) for name, value in self.env.items()}

    @functools.cached_property
    def grants(self) -> tuple[str, ...]:
        """Every path that its programs and compilers may read."""
        places = {name: glob.escape(path) for name, path in self._places().items()}
        patterns = (pattern.format(**places) for pattern in ("{language}", *self.readable))
        return tuple(path for pattern in patterns for path in sorted(glob.glob(pattern)))  # noqa: PTH207

    def _places(self) -> dict[str, str]:
        return {
            "language": str(self.folder),
            # The interpreter behind any virtual environment, so that programs see none of our packages.
            "python": os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
            "python_prefix": sys.base_prefix,
            "python_stdlib": str(Path(os.__file__).parent),
        }


def load_language(folder: Path) -> Language:
    manifest = tomllib.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    for name in ("hints", "empty_hints"):
        manifest[name] = tuple(Hint(**hint) for hint in manifest.get(name, ()))
    return Language(id=folder.name, folder=folder, **manifest)


@functools.cache
def all_languages() -> dict[str, Language]:
    manifests = sorted(Path(__file__).parent.glob(f"*/{MANIFEST}"))
    return {manifest.parent.name: load_language(manifest.parent) for manifest in manifests}


def language_named(name: str) -> Language:
    if name not in all_languages():
        raise InputError(f'There is no language "{name}". The languages are: {", ".join(all_languages())}.')
    return all_languages()[name]


def language_of_file(path: Path) -> Language | None:
    return next((each for each in all_languages().values() if path.suffix.lower() in each.extensions), None)
