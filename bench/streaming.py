"""A student's program as a plain filter, for `mapper | sort | reducer` and for the frameworks that run commands.

Usage: streaming.py mapper|reducer PROGRAM [--lists] [NAME=VALUE]...

With --lists, a reducer's values are a list, and otherwise an iterator. It imports little, so that it starts quickly.
"""

import itertools
import operator
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

counters: dict[str, int] = {}


def load(path: str, emit: "Callable[[Any, Any], object]", options: "Iterable[str]" = ()) -> "dict[str, Any]":
    """The program's globals."""
    params = dict(each.split("=", 1) for each in options if "=" in each)

    def count(name: str, amount: int = 1) -> None:
        counters[name] = counters.get(name, 0) + amount

    program = {"Wmr": type("Wmr", (), {"emit": emit, "count": count, "param": params.get}), "__name__": "program"}
    with open(path, "rb") as file:  # noqa: PTH123
        exec(compile(file.read(), path, "exec"), program)
    return program


def main(role: str, path: str, *options: str) -> None:
    write = sys.stdout.write

    def emit(key: object, value: object) -> None:
        write(f"{key}\t{value}\n")

    program = load(path, emit, options)
    function = program[role]
    program.get("begin_task", lambda: None)()
    if role == "mapper":
        for line in sys.stdin:
            key, _, value = line[:-1].partition("\t")
            function(key, value)
    else:
        rows = (line[:-1].partition("\t") for line in sys.stdin)
        value_of = operator.itemgetter(2)
        groups = itertools.groupby(rows, operator.itemgetter(0))
        if "--lists" in options:
            for key, group in groups:
                function(key, list(map(value_of, group)))
        else:
            for key, group in groups:
                function(key, map(value_of, group))
    program.get("end_task", lambda: None)()
    for name, amount in counters.items():
        print(f"reporter:counter:program,{name},{amount}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
