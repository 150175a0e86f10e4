"""Install a peer on demand, in a virtual environment of its own."""

import sys
from pathlib import Path

from bench.measure import Failed, call
from bench.options import Bench
from bench.race import Absent
from bench.table import progress

DRIVERS = Path(__file__).parents[1] / "peers"


def installed(bench: Bench, module: str, *pins: str) -> Path:
    """The environment's `bin` folder. The first pin is the peer itself."""
    folder = bench.folder / "peers" / pins[0].replace("==", "-")
    python, ready = folder / "bin/python", folder / "ready"
    if not (ready.exists() and python.exists()):
        progress(f"Installing {pins[0]} in {folder}")
        try:
            call([sys.executable, "-m", "venv", "--clear", folder])
            call([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *pins])
            call([python, "-c", f"import {module}"])
        except Failed as error:
            raise Absent(f"{pins[0]} could not be installed: {error.message.splitlines()[-1]}") from error
        ready.touch()
    return folder / "bin"
