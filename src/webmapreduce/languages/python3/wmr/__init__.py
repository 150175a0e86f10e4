"""The Python harness. It runs in the sandbox, and imports as little as it can, to start fast."""

SOURCE_FILE = "program.py"
