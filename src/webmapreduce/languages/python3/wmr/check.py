"""Find the slips that need no input, before a long map phase does."""

import sys

from . import SOURCE_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container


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
    names = (*code.co_names, *code.co_consts)
    if role not in names and not (role == "reducer" and "Reducer" in names):
        sys.exit(f"0: {missing_function(role, names)}")


def missing_function(role: str, names: "Container[object]") -> str:
    other = "reducer" if role == "mapper" else "mapper"
    swapped = f' It has "{other}": are the two swapped?' if other in names else ""
    return f'it has no function named "{role}".{swapped}'
