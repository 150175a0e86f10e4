"""Make code read whichever case it is run on.

A case is a folder with one entry for each path that the solution read. Kept steps have paths within that folder, such
as `/accidents.csv`, and no others. So a run can read its own case, and nothing else.
"""

import itertools
from collections.abc import Sequence
from pathlib import PurePosixPath

from webmapreduce.model.errors import InputError
from webmapreduce.model.pipeline import STEP
from webmapreduce.model.units import printable
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.text import COMPRESSED
from webmapreduce.web.assignments.models import Assignment, Case
from webmapreduce.web.datasets import tree
from webmapreduce.web.jobs.forms import Input, Typed
from webmapreduce.web.jobs.steps import StepSettings, with_paths

PLAIN_SUFFIXES = (".txt", ".csv", ".tsv", ".json")


def plain_name(name: str) -> str:
    """A case's files are stored unpacked."""
    suffix = PurePosixPath(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in COMPRESSED else name


def file_names(case: Case) -> list[str]:
    """Within its folder, in the order in which they are read."""
    return [file.name for file in list_files(case.root, "")]


def slots_for(paths: Sequence[str], *, keep_names: bool) -> list[list[str]]:
    """Each path, after the name of its entry.

    Programs tell files apart by name. But students see these names, and that of a hidden file may say what is in it.
    """
    slots: dict[str, str] = {}
    for place, path in enumerate(paths, 1):
        wanted = plain_name(path.rpartition("/")[2]).lstrip("._") or "input"
        if not keep_names:
            suffix = PurePosixPath(wanted).suffix
            wanted = "input" + f"-{place}" * (place > 1) + suffix * (suffix in PLAIN_SUFFIXES)
        names = itertools.chain([wanted], (f"{number}-{wanted}" for number in itertools.count(2)))
        slots[next(name for name in names if name not in slots)] = path
    return list(map(list, slots.items()))


def portable(assignment: Assignment, steps: Sequence[StepSettings], *, by_staff: bool = False) -> list[StepSettings]:
    """Only what students can see decides the result, so a refusal tells them nothing."""
    visible = list(assignment.cases.filter(hidden=False)) if assignment.id else []
    listings = {case.path: file_names(case) for case in visible}
    inside = {folder: _entries(files) for folder, files in listings.items()}
    known = {f"/{name}" for name, _ in assignment.slots}.union(*inside.values())
    originals = {path: f"/{name}" for name, path in assignment.slots} if by_staff else {}

    def within(given: Input, *, is_side_file: bool = False) -> str:
        if isinstance(given, str) and given.strip().startswith(STEP):
            return given.strip()
        path = "" if isinstance(given, Typed) else tree.tidy(given)
        if path in originals:
            return originals[path]
        for folder, entries in inside.items():
            if f"{path}/".startswith(f"{folder}/") and (rest := path.removeprefix(folder) or "/") in entries:
                return rest
        namesakes = [each for each in known if path and each.rpartition("/")[2] == plain_name(path.rpartition("/")[2])]
        if len(namesakes) == 1:
            return namesakes[0]
        if len(assignment.slots) == 1 and not is_side_file:
            return f"/{assignment.slots[0][0]}"
        what = printable(path[:300]) or "Typed input"
        raise InputError(
            f"{what} is not part of this assignment's input. It can read {', '.join(inputs_of(assignment))}."
        )

    def moved(step: StepSettings) -> StepSettings:
        # Several inputs may stand for the assignment's only one. A path that is itself repeated is read again.
        inputs: list[tuple[Input, str]] = []
        for given in step["input_paths"]:
            path = within(given)
            if all(other == given or earlier != path for other, earlier in inputs):
                inputs.append((given, path))
        side_files = {name: within(path, is_side_file=True) for name, path in step["side_files"].items()}
        paths = _as_folders([path for _, path in inputs], list(listings.values()))
        return step | {"input_paths": paths, "side_files": side_files}

    return list(map(moved, steps))


def _as_folders(paths: list[str], listings: Sequence[list[str]]) -> list[str]:
    """Put a folder in place of all its files, because a hidden case's may have other names.

    They must come in the folder's own order, and no visible case may have them among others.
    """
    for folder in sorted({str(each) for path in paths for each in PurePosixPath(path).parents[:-1]}):
        held = [[name for name in listing if name.startswith(f"{folder}/")] for listing in listings]
        for files in filter(None, held):
            if not any(set(files) < set(others) for others in held):
                paths = _replaced(paths, files, folder)
    return paths


def _replaced(paths: list[str], files: list[str], folder: str) -> list[str]:
    starts = (start for start, path in enumerate(paths) if path == files[0])
    start = next((start for start in starts if paths[start : start + len(files)] == files), None)
    return paths if start is None else [*paths[:start], folder, *paths[start + len(files) :]]


def _entries(files: list[str]) -> set[str]:
    """The files, and the folders that they are in."""
    return {str(each) for file in files for each in (file, *PurePosixPath(file).parents)}


def runnable(assignment: Assignment, steps: Sequence[StepSettings]) -> list[StepSettings]:
    """With the paths of the first visible case, so that the workbench can test it."""
    folder = _first_folder(assignment)
    return [
        with_paths(step, lambda path: path if path.startswith(STEP) else tree.tidy(folder + path)) for step in steps
    ]


def inputs_of(assignment: Assignment) -> list[str]:
    folder = _first_folder(assignment)
    return [f"{folder}/{name}" for name, _ in assignment.slots]


def _first_folder(assignment: Assignment) -> str:
    first = assignment.cases.filter(hidden=False).first() if assignment.id else None
    return first.path if first else ""
