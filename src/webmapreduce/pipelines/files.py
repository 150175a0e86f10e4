"""The TOML file that holds a pipeline or a single job. docs/pipelines.md describes it."""

import dataclasses
import difflib
import re
import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

import tomli_w

from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.job import Role, SortOrder
from webmapreduce.model.limits import Limits
from webmapreduce.model.pipeline import STEP, Pipeline, Step
from webmapreduce.model.units import printable
from webmapreduce.storage.text import encoding_named

FORMAT = 1
FILE_NAME = re.compile(r"[\w./-]{1,200}\.[a-z0-9-]{1,20}")
KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}
PLAIN_KEYS = {"maps": int, "reduces": int, "skip_header": bool, "repeat": int, "until_zero": str}
STEP_KEYS = [
    *("name", "language", "input", "sort", "encoding", "map_only", "params", "files", *PLAIN_KEYS),
    *(f"{role}{ending}" for role in Role for ending in ("", "_file")),
]

Kind = TypeVar("Kind")
Table = dict[str, Any]
ReadSource = Callable[[str], str]  # takes the name of a file that lies beside the pipeline's


def limits_for_file(limits: Limits) -> Limits:
    """The file is read as a source file is, but may hold many of them."""
    return dataclasses.replace(limits, source_bytes=8 * limits.source_bytes)


def parse(text: str, file_name: str, read_source: ReadSource) -> Pipeline:
    try:
        top = tomllib.loads(text)
        if _value(top, "format", int, FORMAT) > FORMAT:
            raise InputError("it was written by a later version of webmapreduce.")
        if stray := (top.keys() & STEP_KEYS) - {"name"}:
            raise InputError(f"{min(stray)} belongs to a step. Put it below a line [[step]], as {min(stray)} = ...")
        _refuse_unknown(top, ["format", "name", "step"])
        tables = top.get("step")
        if not tables or not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
            raise InputError("it has no steps. Start each with a line [[step]].")
        steps: list[Step] = []
        for table in tables:
            try:
                _refuse_swallowed_keys(table, text)
                steps.append(_step(table, steps, read_source))
            except WmrError as error:
                raise InputError(f"in step {len(steps) + 1}, {error}") from error
        return Pipeline(_value(top, "name", str, file_name.rpartition("/")[2].removesuffix(".toml")), tuple(steps))
    except (ValueError, RecursionError) as error:
        advice = " Start each step with [[step]], in two brackets." if "('step',)" in str(error) else ""
        raise InputError(f"{file_name} is not valid TOML: {_shortened(str(error))}.{advice}") from error
    except WmrError as error:
        raise InputError(f"{file_name} cannot be used: {error}") from error


def _shortened(complaint: str) -> str:
    """It may quote a key of any length, and ends with the line's number."""
    return complaint if len(complaint) <= 300 else f"{complaint[:200]} ... {complaint[-60:]}"


def _step(table: Table, earlier: list[Step], read_source: ReadSource) -> Step:
    """What it leaves out, it takes from the step before: the language, and that step's output as its input."""
    _refuse_unknown(table, STEP_KEYS)
    mapper, reducer, combiner = (_source(table, role, read_source) for role in Role)
    if mapper is None:
        raise InputError("there is no mapper or mapper_file.")
    if (reducer is None) != _value(table, "map_only", bool, False):
        raise InputError("give either a reducer (or reducer_file), or map_only = true.")
    inputs = table.get("input", [STEP + step.name for step in earlier[-1:]])
    inputs = inputs if isinstance(inputs, list) else [inputs]
    if not inputs:
        raise InputError('there is no input. Give a path, as input = "books".')
    if not all(isinstance(path, str) and path for path in inputs):
        raise InputError("input must be a path in quotes, or a list of them.")
    sort = _value(table, "sort", str, SortOrder.ALPHABETIC.value)
    files, params = _value(table, "files", dict, {}), _value(table, "params", dict, {})
    return Step(
        _value(table, "name", str, f"step{len(earlier) + 1}"),
        _value(table, "language", str, earlier[-1].language if earlier else "python3"),
        mapper,
        reducer,
        tuple(inputs),
        combiner,
        SortOrder.named(sort),
        encoding=encoding_named(_value(table, "encoding", str, "utf-8")),
        params={name: _parameter(name, value) for name, value in params.items()},
        files={name: _value(files, name, str, "") for name in files},
        **{key: _value(table, key, kind, None) for key, kind in PLAIN_KEYS.items() if key in table},  # type: ignore[arg-type]
    )


def _source(table: Table, role: Role, read_source: ReadSource) -> str | None:
    if role in table and f"{role}_file" in table:
        raise InputError(f"give {role} or {role}_file, but not both.")
    if f"{role}_file" in table:
        if "\0" in (name := _value(table, f"{role}_file", str, "")):
            raise InputError(f"{role}_file is not the name of a file.")
        return read_source(name)
    if FILE_NAME.fullmatch(_value(table, role, str, "")):
        raise InputError(f"{role} holds the code itself. To name a file, write {role}_file.")
    return _value(table, role, str, "") if role in table else None


def _parameter(name: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise InputError(f"the parameter {printable(name[:80])} must be text or a number.")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _value(table: Table, key: str, kind: type[Kind], default: Kind) -> Kind:
    if type(value := table.get(key, default)) is not kind:
        raise InputError(f"{printable(key[:80])} must be {KINDS[kind]}.")
    return value


def _refuse_swallowed_keys(table: Table, text: str) -> None:
    """In TOML, every line below [step.params] is a parameter, though it may have been meant for the step."""
    for name in ("params", "files"):
        inner = _value(table, name, dict, {})
        if f"[step.{name}]" in text and (keys := (inner.keys() & STEP_KEYS) - {"name", "language"} - table.keys()):
            key = min(keys)
            raise InputError(
                f"{key} is below [step.{name}]. Move it up, or if it belongs there write {name}.{key} = ..."
            )


def _refuse_unknown(table: Table, known: list[str]) -> None:
    for key in table.keys() - known:
        near = "".join(f" Did you mean {each}?" for each in difflib.get_close_matches(key[:80], known, 1))
        raise InputError(f'there is no key named "{printable(key[:80])}".{near}')


def dump(pipeline: Pipeline) -> str:
    """With its code inside it, and without the settings that have their defaults."""
    return "\n".join([tomli_w.dumps({"format": FORMAT, "name": pipeline.name}), *map(_dumped, pipeline.steps)])


def _dumped(step: Step) -> str:
    blank = dataclasses.asdict(Step("", "", "", None, ()))
    given = {key: value for key, value in dataclasses.asdict(step).items() if value != blank[key] or key == "mapper"}
    code = "".join(_code(role, given.pop(role)) for role in Role if role in given)
    named = [f"{key}.{tomli_w.dumps({n: x})}" for key in ("params", "files") for n, x in given.pop(key, {}).items()]
    given |= {"input": list(given.pop("inputs", ()))} | ({"map_only": True} if step.reducer is None else {})
    return "".join(["[[step]]\n", tomli_w.dumps(given), *named, code])


def _code(role: Role, source: str) -> str:
    """Where it can be, it is written just as it is, so that it can be read and edited in the file."""
    if re.search(r"'''|'\Z|[\0-\x08\x0b-\x1f\x7f]", source):
        return tomli_w.dumps({role.value: source})
    return f"{role} = '''\n{source}'''\n"
