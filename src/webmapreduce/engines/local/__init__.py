"""The engine that runs a job on this machine: processes for the tasks, and a shuffle on disk."""
