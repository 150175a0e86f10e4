"""Build a student's source into a program, in the sandbox."""

import os
import re
import selectors
import threading
from pathlib import Path

from webmapreduce.languages.language import Language
from webmapreduce.model.errors import Failure, HostError, Killed, LimitError, ProgramError
from webmapreduce.model.job import Role
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import KIB, size_text, time_text
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.sandbox.command import Caps, Command, Exit, Verdict
from webmapreduce.tasks.diagnosis import source_lines
from webmapreduce.tasks.session import STOP_CHECK_SECONDS
from webmapreduce.tasks.task import Log, Program, first_hint

COMPILER_OUTPUT_BYTES = 16 * KIB


def build(
    language: Language, role: Role, source: str, folder: Path, limits: Limits, sandbox: Sandbox, stop: threading.Event
) -> Program:
    """Build in `folder`, which must not exist yet and must outlive the program."""
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    folder.mkdir()
    (folder / language.source_file).write_text(source, encoding="utf-8", errors="replace")
    caps = Caps(
        cpu_seconds=limits.build_seconds,
        clock_seconds=limits.build_seconds * limits.clock_factor,
        memory_bytes=limits.task_memory_bytes,
        threads=limits.task_threads,
        file_bytes=limits.build_folder_bytes,
        processes=limits.build_processes,
    )
    env = language.environment()
    argv = language.command(language.build, role)
    command = Command(argv, env | {"TMPDIR": str(folder)}, str(folder), language.grants, caps, build=True)
    ended, output = _run(command, sandbox, stop)
    if ended.fault:
        raise HostError(f"The sandbox could not build the {role}: {ended.fault}.")
    if ended.verdict:
        raise LimitError(Failure(f"Building the {role} passed the limit of {_limit(ended.verdict, caps)}.", role))
    if ended.code:
        error = re.search(language.build_error, output, re.MULTILINE)
        message = error["message"] if error else output.strip() or f"the compiler ended with status {ended.code}"
        lines = source_lines(source, [int(error["line"])] if error else [])
        hint = first_hint(language.hints, message)
        raise ProgramError(Failure(f"The {role} cannot run: {message}", role, lines, hint=hint))
    return Program(
        role, source, language.command(language.run, role), env, str(folder), language.grants, language.hints
    )


def _run(command: Command, sandbox: Sandbox, stop: threading.Event) -> tuple[Exit, str]:
    log = Log(COMPILER_OUTPUT_BYTES)
    source, sink = os.pipe()
    with (
        os.fdopen(source, "rb", 0) as output,
        os.fdopen(sink, "wb", 0),
        sandbox.start(command, [sink, sink]) as process,
        selectors.DefaultSelector() as selector,
    ):
        selector.register(output, selectors.EVENT_READ)
        selector.register(process, selectors.EVENT_READ)
        while not stop.is_set():
            ready = [key.fileobj for key, _ in selector.select(STOP_CHECK_SECONDS)]
            if output in ready:
                log.write(output.read(COMPILER_OUTPUT_BYTES))
            elif process in ready:
                return process.wait(), str(log)
    raise Killed


def _limit(verdict: Verdict, caps: Caps) -> str:
    return {
        Verdict.CPU: f"{time_text(caps.cpu_seconds)} of CPU time",
        Verdict.CLOCK: f"{time_text(caps.clock_seconds)} by the clock",
        Verdict.MEMORY: f"{size_text(caps.memory_bytes)} of memory",
        Verdict.THREADS: f"{caps.threads} threads",
        Verdict.PROCESSES: f"{caps.processes} processes",
        Verdict.FOLDER: f"{size_text(caps.file_bytes)} of files",
    }[verdict]
