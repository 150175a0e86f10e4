"""All the languages: ours, and those that a site has dropped into its data folder."""

import contextlib
import dataclasses
import functools
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import platformdirs

from webmapreduce.languages.language import Language
from webmapreduce.model.errors import InputError
from webmapreduce.settings import Settings
from webmapreduce.tasks.task import Hint

MANIFEST = "language.toml"
OURS = Path(__file__).resolve().parent
KEYS = {each.name for each in dataclasses.fields(Language)} - {"id", "folders", "cache", "downloads"} | {"based_on"}
# These add to those of the language that a manifest is based on. Every other key replaces.
ADDED = ("tools", "maven", "flags", "libraries", "readable", "hints", "empty_hints")

Manifest = dict[str, Any]


class Catalogue:
    """A manifest is read when it is first needed, so that one language costs a job nothing for the others."""

    def __init__(self, site: Path, cache: Path) -> None:
        self._cache = cache
        self._downloads = Path(platformdirs.user_cache_dir("webmapreduce")) / "maven"
        self._folders: dict[str, list[Path]] = {}  # for each id, the site's folder before ours
        self._loaded: dict[str, Language] = {}
        for manifest in (*sorted(site.glob(f"*/{MANIFEST}")), *sorted(OURS.glob(f"*/{MANIFEST}"))):
            self._folders.setdefault(manifest.parent.name, []).append(manifest.parent.resolve())

    @property
    def ids(self) -> list[str]:
        return sorted(self._folders)

    def named(self, name: str) -> Language:
        if name not in self._folders:
            raise InputError(f'There is no language "{name}". The languages are: {", ".join(self.ids)}.')
        if name not in self._loaded:
            try:
                language = Language(name, cache=self._cache, downloads=self._downloads, **self._manifest(name, ()))
                if language.folders[0].parent != OURS:  # ours have tests, and this takes time
                    language.validate()
                self._loaded[name] = language
            except (OSError, ValueError, TypeError, AttributeError) as error:
                raise InputError(f"{self._folders[name][0] / MANIFEST} cannot be used: {error}") from error
        return self._loaded[name]

    def usable(self, among: list[str] | None = None) -> list[Language]:
        """Those whose manifests can be read."""
        languages = []
        for name in self.ids if among is None else among:
            try:
                languages.append(self.named(name))
            except InputError:
                continue
        return languages

    def of_file(self, path: Path) -> Language | None:
        """Of several with the same extension, the one that the others are based on."""
        suffix = path.suffix.lower()
        # To search the manifests is far quicker than to parse them all.
        named = [name for name, folders in self._folders.items() if any(_mentions(each, suffix) for each in folders)]
        fitting = (each for each in self.usable(sorted(named)) if suffix in each.extensions)
        return min(fitting, key=lambda each: len({folder.name for folder in each.folders}), default=None)

    def _manifest(self, name: str, above: tuple[Path, ...]) -> Manifest:
        # Ours are based only on ours, so that a site's flags for C do not reach C++.
        only_ours = bool(above) and above[-1].parent == OURS
        folders = tuple(each for each in self._folders.get(name, ()) if each.parent == OURS or not only_ours)
        folder = next((each for each in folders if each not in above), None)
        if not folder:
            raise ValueError(f'it is based on "{name}", and there is no such language')
        own: Manifest = tomllib.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
        if unknown := own.keys() - KEYS:
            raise ValueError(f"a manifest has no key named {', '.join(sorted(unknown))}")
        base: Manifest = self._manifest(own.pop("based_on"), (*above, folder)) if "based_on" in own else {}
        folders = (folder, *base.get("folders", ()))
        own = _placed(own, {"{here}": folder, "{base}": folders[:2][-1]})
        for key in ("hints", "empty_hints"):
            own[key] = tuple(Hint(**hint) for hint in own.get(key, ()))
        if "prelude" in own:
            own["prelude"] = (folder / own["prelude"]).read_text(encoding="utf-8-sig")
        added = {key: own[key] + base[key] for key in ADDED if key in own and key in base}
        return {**base, **own, **added, "folders": folders, "env": base.get("env", {}) | own.get("env", {})}


def _mentions(folder: Path, suffix: str) -> bool:
    with contextlib.suppress(OSError):
        return re.search(re.escape(os.fsencode(suffix)) + b"['\"]", (folder / MANIFEST).read_bytes()) is not None
    return False


def _placed(value: Any, places: dict[str, Path]) -> Any:
    """These two placeholders mean the folders of the manifest in which they are written."""
    if isinstance(value, dict):
        return {key: _placed(each, places) for key, each in value.items()}
    if isinstance(value, list):
        return [_placed(each, places) for each in value]
    for name, folder in places.items() if isinstance(value, str) else ():
        value = value.replace(name, str(folder))
    return value


def catalogue_of(settings: Settings) -> Catalogue:
    return _catalogue(settings.data / "languages", Path(settings.cache or settings.data / "cache").resolve())


_catalogue = functools.cache(Catalogue)
