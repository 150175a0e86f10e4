"""Point a job's built programs at this node's runtimes, and at the bundle's copies of their files."""

import dataclasses
import re
import shutil
from pathlib import Path
from typing import Any

from webmapreduce.engines.hadoop.plan import Plan
from webmapreduce.languages.language import Language
from webmapreduce.languages.toolchain import heap_mib
from webmapreduce.model.job import Role
from webmapreduce.tasks.task import Program


def programs_in(bundle: Path, plan: Plan) -> dict[Role, Program]:
    language = _language(bundle, plan)
    side_files = {name: bundle / "side" / name for name in plan.job.side_files}
    readable = (*language.grants, str(bundle / "language"))
    programs = {}
    for role, program in plan.programs.items():
        places = {"role": role.form, "heap_mib": heap_mib(plan.job.limits)}
        argv, env = language.command(language.run, **places), language.environment(**places)
        here = dataclasses.replace(program, argv=argv, env=env, folder=str(bundle / role), readable=readable)
        programs[role] = here.given(plan.job.params, side_files)
    return programs


def _language(bundle: Path, plan: Plan) -> Language:
    """A node need have no compiler. What lies beside one that it lacks is sought where the builder had it."""
    given = plan.language
    changes = {old: str(bundle / new) for old, new in plan.moved.items()}
    found = [tool for tool in given["tools"] if shutil.which(tool)]
    changes |= {key: path for tool, places in plan.tools.items() if tool not in found for key, path in places.items()}
    pattern = re.compile("|".join(map(re.escape, sorted(changes, key=len, reverse=True))))

    def moved(word: str) -> str:
        return pattern.sub(lambda old: changes[old[0]], word)

    lists = {name: list(map(moved, given[name])) for name in ("run", "readable", "flags", "libraries")}
    fields: dict[str, Any] = lists | {"env": {name: moved(value) for name, value in given["env"].items()}}
    return Language(plan.job.language, (), bundle, plan.job.language, [], source_file="", tools=found, **fields)
