"""Build a student's source into a program."""

import re
from dataclasses import replace
from pathlib import Path

from webmapreduce.languages import cache
from webmapreduce.languages.toolchain import Toolchain, heap_mib
from webmapreduce.model.errors import Failure, InputError, ProgramError
from webmapreduce.model.job import Role
from webmapreduce.model.units import printable
from webmapreduce.tasks.diagnosis import MESSAGE_CHARACTERS, source_lines
from webmapreduce.tasks.task import Program, first_hint

ERRORS_SHOWN = 4
FINDINGS = "findings.txt"  # which a build may leave
IN_THE_PRELUDE = "This was found in the prelude that this site adds to every program. Is a bracket of yours still open?"


def build(toolchain: Toolchain, role: Role, source: str, folder: Path, *, test: bool = False) -> Program:
    """Build in `folder`, which must not exist yet and must outlive the program.

    A test skips the steps that only check, because its run finds the same faults as soon.
    """
    language = toolchain.language
    if missing := language.missing_tools:
        raise InputError(f"{language.name} needs {' and '.join(missing)}, which this machine lacks. {language.install}")
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    prelude = language.prelude and language.prelude.removesuffix("\n") + "\n"
    before, after = (prelude, "") if language.prelude_goes == "before" else ("", prelude and "\n" + prelude)
    places = {"role": role.form, "heap_mib": heap_mib(toolchain.limits)}
    argv, env = language.command(language.run, **places), language.environment(**places)
    quirks = language.hints, before.count("\n"), tuple(language.memory_signals)
    program = Program(role, source, argv, env, str(folder), language.grants, *quirks)

    cache.prepare(toolchain)
    entry = cache.entry_for(language, role.form, source) if language.build else None
    cached = entry and cache.fetch(entry, folder)
    if not cached:
        folder.mkdir()
        (folder / language.source_file).write_text(before + source + after, encoding="utf-8", errors="replace")
    steps = ([] if cached else language.build) + ([] if test else language.check)
    if steps and (printed := toolchain.run(steps, folder, f"Building the {role}", role=role.form)):
        raise ProgramError(_failure(program, language.build_error, printed))
    if entry and not cached:
        cache.keep(entry, folder, toolchain.sandbox)
    return _with_findings(program, folder / FINDINGS)


def _with_findings(program: Program, path: Path) -> Program:
    if not path.is_file():
        return program
    with path.open(encoding="utf-8", errors="replace") as file:
        lines = file.read(MESSAGE_CHARACTERS).splitlines()
    notes = tuple(printable(line.removeprefix("note ")) for line in lines if line.startswith("note "))
    return replace(program, notes=notes, numeric_keys="numeric keys" in lines)


def _failure(program: Program, pattern: str, printed: str) -> Failure:
    """The first error marks its line. A few more follow it, because one slip often causes them all."""
    # The student chooses what is printed, and a pattern may take long over a long line.
    printed = "\n".join(line[:MESSAGE_CHARACTERS] for line in printed.split("\n"))
    errors = [(int(each["line"] or 0), each["message"]) for each in re.finditer(pattern, printed, re.MULTILINE)]
    (line, message), *others = list(dict.fromkeys(errors)) or [(0, printed)]
    rows = [message[:MESSAGE_CHARACTERS]]
    for number, text in others[: ERRORS_SHOWN - 1]:
        place = "".join(f", at line {each.number}" for each in source_lines(program, [number]))
        rows.append(f"Also{place}: {text[:MESSAGE_CHARACTERS]}")
    if program.lines_before >= line > 0 or line > program.lines_before + program.source.count("\n") + 1:
        rows.append(IN_THE_PRELUDE)
    words = printable("\n".join(rows), keep="\n")
    hint = first_hint(program.hints, message[:MESSAGE_CHARACTERS])
    return Failure(f"The {program.role} cannot run: {words}", program.role, source_lines(program, [line]), hint=hint)
