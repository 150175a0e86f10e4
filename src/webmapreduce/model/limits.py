"""Every limit, with its default. Each is a setting, described in docs/settings.md."""

from dataclasses import dataclass

from webmapreduce.model.units import GIB, MIB


@dataclass(frozen=True)
class Limits:
    source_bytes: int = MIB
    line_bytes: int = 64 * MIB

    build_seconds: int = 30
    build_folder_bytes: int = 256 * MIB
    build_processes: int = 32
    task_memory_bytes: int = GIB
    task_threads: int = 64
    task_log_bytes: int = MIB
    counters: int = 100
    # Beside each CPU limit stands one by the clock, this many times longer.
    clock_factor: int = 6

    test_input_bytes: int = MIB
    test_seconds: int = 10
    test_emit_bytes: int = 64 * MIB

    job_seconds: int = 3600
    stall_seconds: int = 120
    intermediate_bytes: int = 20 * GIB
    output_bytes: int = 20 * GIB
    disk_reserve_bytes: int = GIB
    input_files: int = 100_000
    map_tasks: int = 1000
    reduce_tasks: int = 256
    side_file_bytes: int = 256 * MIB
    pipeline_steps: int = 20
    rounds: int = 200

    upload_bytes: int = 2 * GIB
    upload_files: int = 10_000
    storage_bytes: int = 10 * GIB
    jobs_per_10_minutes: int = 20
    tests_per_minute: int = 60
