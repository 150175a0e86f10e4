"""Run a language's own commands in the sandbox, as a build may: in one folder, with processes of its own."""

import os
import selectors
import signal
import threading
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.languages.language import Language, Words
from webmapreduce.model.errors import Failure, HostError, Killed, LimitError
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import KIB, MIB, size_text, time_text
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.sandbox.command import Caps, Command, Exit, Verdict
from webmapreduce.tasks.session import STOP_CHECK_SECONDS, TEST_YIELDS_AFTER_SECONDS
from webmapreduce.tasks.task import Log

OUTPUT_BYTES = 64 * KIB
HEAP_SHARE = 0.7  # a runtime needs the rest of a task's memory for itself


def heap_mib(limits: Limits) -> int:
    return int(limits.task_memory_bytes * HEAP_SHARE) // MIB


@dataclass(frozen=True)
class Toolchain:
    language: Language
    limits: Limits
    sandbox: Sandbox
    stop: threading.Event

    def run(self, steps: list[Words], folder: Path, doing: str, **places: object) -> str | None:
        """What the first step that fails printed, or None. `doing` words the work for a message."""
        limits, language = self.limits, self.language
        caps = Caps(
            cpu_seconds=limits.build_seconds,
            clock_seconds=limits.build_seconds * limits.clock_factor,
            memory_bytes=limits.task_memory_bytes,
            threads=limits.task_threads,
            file_bytes=limits.build_folder_bytes,
            processes=limits.build_processes,
        )
        places["heap_mib"] = heap_mib(limits)
        env = language.environment(**places) | {"TMPDIR": str(folder)}
        for step in steps:
            argv = language.command(step, **places)
            command = Command(argv, env, str(folder), language.grants, caps, True, 2 * TEST_YIELDS_AFTER_SECONDS)
            ended, printed = self._run_one(command)
            if ended.fault:
                raise HostError(f"{doing} failed in the sandbox: {ended.fault}.")
            if ended.verdict:
                limit = "clock_factor" if ended.verdict is Verdict.CLOCK else ""
                raise LimitError(Failure(f"{doing} passed the limit of {_limit(ended.verdict, caps)}.", limit=limit))
            if -ended.code in (signal.SIGKILL, signal.SIGTERM):
                raise HostError(f"{doing} was ended from outside, perhaps because memory ran short.")
            if ended.code:
                return printed.strip() or f"the compiler ended with status {ended.code}"
        for path in folder.rglob("*"):  # a build cannot set modes, nor make links
            if not path.is_symlink():
                path.chmod(0o700)
        return None

    def _run_one(self, command: Command) -> tuple[Exit, str]:
        log = Log(OUTPUT_BYTES)
        source, sink = os.pipe()
        with (
            os.fdopen(source, "rb", 0) as output,
            os.fdopen(sink, "wb", 0),
            self.sandbox.start(command, [sink, sink]) as process,
            selectors.DefaultSelector() as selector,
        ):
            selector.register(output, selectors.EVENT_READ)
            selector.register(process, selectors.EVENT_READ)
            while not self.stop.is_set():
                ready = [key.fileobj for key, _ in selector.select(STOP_CHECK_SECONDS)]
                if output in ready:
                    log.write(output.read(OUTPUT_BYTES))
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
