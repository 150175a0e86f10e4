"""The peer: a student's program as a plain filter, for `mapper | sort | reducer`.

Usage: streaming.py mapper|reducer PROGRAM
"""

import itertools
import operator
import runpy
import sys


def main(role: str, path: str) -> None:
    write = sys.stdout.write

    def emit(key: object, value: object) -> None:
        write(f"{key}\t{value}\n")

    function = runpy.run_path(path, {"Wmr": type("Wmr", (), {"emit": emit})})[role]
    if role == "mapper":
        for line in sys.stdin:
            key, _, value = line[:-1].partition("\t")
            function(key, value)
    else:
        rows = (line[:-1].partition("\t") for line in sys.stdin)
        value_of = operator.itemgetter(2)
        for key, group in itertools.groupby(rows, operator.itemgetter(0)):
            function(key, map(value_of, group))


if __name__ == "__main__":
    main(*sys.argv[1:])
