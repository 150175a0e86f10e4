"""A language: the folder that holds its manifest, harness, starter code and reference."""

import functools
import glob
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import Role
from webmapreduce.tasks.task import Hint

# The interpreter behind any virtual environment, so that programs see none of our packages.
BASE_PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))

Words = list[str]


@dataclass(frozen=True)
class Language:
    """docs/adding-a-language.md describes each field."""

    id: str
    folders: tuple[Path, ...]  # its own, and then those of the languages that it is based on
    cache: Path
    name: str
    extensions: Words
    source_file: str
    run: Words
    editor_mode: str = "text"
    install: str = ""
    tools: Words = field(default_factory=list)
    maven: Words = field(default_factory=list)
    downloads: Path | None = field(default=None, repr=False)  # where Maven's jars are kept
    prepare: list[Words] = field(default_factory=list)
    build: list[Words] = field(default_factory=list)
    check: list[Words] = field(default_factory=list)
    build_error: str = r"^(?P<line>\d{1,8}): (?P<message>.*)"
    flags: Words = field(default_factory=list)
    libraries: Words = field(default_factory=list)
    prelude: str = ""
    prelude_goes: str = "before"
    memory_signals: Words = field(default_factory=list)
    warm_up_mib: int = 0
    env: dict[str, str] = field(default_factory=dict)
    readable: Words = field(default_factory=list)
    hints: tuple[Hint, ...] = ()
    empty_hints: tuple[Hint, ...] = ()

    def starter(self, role: Role) -> str:
        return self._read(f"starter/{role.form}.*")

    def reference(self) -> str:
        return self._read("reference.md")

    def validate(self) -> None:
        """Raises ValueError for a slip that would otherwise show only when a student's program fails."""
        try:
            for hint in (*self.hints, *self.empty_hints):
                re.compile(hint.pattern)
            if not {"line", "message"} <= re.compile(self.build_error).groupindex.keys():
                raise ValueError("build_error needs the groups `line` and `message`")
            if missing := [path for path in self.libraries if not Path(path).exists()]:
                raise ValueError(f"the library {missing[0]} does not exist")
            if not all(re.fullmatch(r"[\w.-]+:[\w.-]+:[\w.-]+", artifact) for artifact in self.maven):
                raise ValueError("each entry of maven must be GROUP:ARTIFACT:VERSION")
            if self.maven and not self.prepare:
                raise ValueError("maven needs a prepare step")
            self.grants  # noqa: B018
        except (re.error, KeyError, IndexError) as error:
            raise ValueError(f"a pattern or a placeholder is wrong: {error}") from error

    @property
    def missing_tools(self) -> Words:
        """Maven is needed only until the jars have been fetched."""
        fetcher = [] if all(jar.exists() for jar in self.jars.values()) else ["mvn"]
        return [tool for tool in (*self.tools, *fetcher) if not shutil.which(tool)]

    @property
    def jars(self) -> dict[str, Path]:
        """Where each of Maven's artifacts is kept, once it has been fetched."""
        folder = self.downloads
        return {artifact: folder / f"{artifact.replace(':', '_')}.jar" for artifact in self.maven} if folder else {}

    @property
    def prepared(self) -> Path:
        return self.cache / "prepared" / f"{self.id}-{self.fingerprint}"

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with whatever could change a build: the manifest, its folders' files, a library or a tool."""
        roots = (*self.folders, *map(Path, self.libraries))
        files = sorted(path for root in roots for path in (root, *root.rglob("*")) if "__pycache__" not in path.parts)
        tools = [Path(self._places[name]) for name in ("python", *self.tools) if name in self._places]
        stamps = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in (*files, *tools) if path.is_file()]
        return hashlib.sha256(repr((self, stamps)).encode()).hexdigest()[:20]

    def command(self, words: Words, **more: object) -> tuple[str, ...]:
        spliced = (each for word in words for each in (self.flags if word == "{flags}" else [word]))
        return tuple(self._fill(spliced, **more))

    def environment(self, **more: object) -> dict[str, str]:
        return dict(zip(self.env, self._fill(self.env.values(), **more), strict=True))

    @functools.cached_property
    def grants(self) -> tuple[str, ...]:
        """Every path that its programs and compilers may read."""
        escaped = {name: glob.escape(path) for name, path in self._places.items()}
        installed = all(tool in self._places for tool in self.tools)
        patterns = (pattern.format_map(escaped) for pattern in self.readable) if installed else ()
        found = (path for pattern in patterns for path in sorted(glob.glob(pattern)))  # noqa: PTH207
        tools = (self._places[tool] for tool in self.tools if tool in self._places)
        return (
            *map(str, self.folders),
            *tools,
            *self.libraries,
            *found,
            *([str(self.prepared)] if self.prepare else []),
        )

    def _fill(self, words: Iterable[str], **more: object) -> list[str]:
        places = self._places | {"libraries": ":".join(self.libraries)} | more
        if self.prepare:
            places["prepared"] = self.prepared
        try:
            return [word.format_map(places) for word in words]
        except (KeyError, ValueError, IndexError) as error:
            raise InputError(f"The manifest of {self.id} has a placeholder that cannot be filled: {error}.") from error

    @functools.cached_property
    def _places(self) -> dict[str, str]:
        places = {
            "python": BASE_PYTHON,
            "python_prefix": sys.base_prefix,
            "python_stdlib": str(Path(os.__file__).parent),
        }
        for tool in self.tools:
            if found := shutil.which(tool):
                real = Path(found).resolve()
                places |= {tool: str(real), f"{tool}_prefix": str(real.parent.parent)}
        return places

    def _read(self, pattern: str) -> str:
        found = (path for folder in self.folders for path in sorted(folder.glob(pattern)))
        return next((path.read_text(encoding="utf-8-sig") for path in found), "")
