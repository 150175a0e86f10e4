"""How much this machine can run at once."""

import os

from webmapreduce.settings import Settings


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def memory_bytes() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def tasks_in_memory(settings: Settings) -> int:
    """How many tasks at their limit would fill this machine's memory."""
    return memory_bytes() // settings.limits.task_memory_bytes


def slot_count(settings: Settings) -> int:
    return settings.task_slots or max(1, min(core_count(), tasks_in_memory(settings)))
