"""Python's build step: find the slips that need no input, before a long map phase does."""

import sys

from . import SOURCE_FILE


def main() -> None:
    role = sys.argv[1]
    with open(SOURCE_FILE, encoding="utf-8") as file:
        source = file.read()
    try:
        code = compile(source, SOURCE_FILE, "exec")
    except SyntaxError as error:
        sys.exit(f"{error.lineno or 0}: {type(error).__name__}: {error.msg}")
    except (ValueError, RecursionError, MemoryError) as error:
        sys.exit(f"0: {type(error).__name__}: {error}")
    if role not in code.co_names and role not in code.co_consts:
        other = "reducer" if role == "mapper" else "mapper"
        swapped = f' It has "{other}": are the two swapped?' if other in code.co_names else ""
        sys.exit(f'0: it has no function named "{role}".{swapped}')
