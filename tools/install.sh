#!/bin/sh
# Make .venv and install the project into it: install.sh [EXTRAS]. A failure leaves no half-made .venv.
set -eu
cd "$(dirname "$0")/.."

works() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; }

mend() {
    # $1: what is wrong. $2: the Debian or Ubuntu package that mends it. $3: the Fedora or RHEL one.
    if command -v apt-get >/dev/null; then command="sudo apt-get install $2"
    elif command -v dnf >/dev/null; then command="sudo dnf install $3"
    elif command -v brew >/dev/null; then command="brew install python"
    else command="curl -LsSf https://astral.sh/uv/install.sh | sh"
    fi
    printf '%s To mend it, run:\n\n    %s\n\n' "$1" "$command" >&2
    exit 1
}

if ! works .venv/bin/python; then
    python=
    for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if works "$candidate"; then python=$candidate; break; fi
    done
    if ! command -v uv >/dev/null; then
        [ -n "$python" ] || mend "webmapreduce needs Python 3.11 or later." python3.11-venv python3.11
        version=$("$python" -c 'import sys; print("python%d.%d" % sys.version_info[:2])')
        "$python" -c 'import ensurepip, venv' 2>/dev/null ||
            mend "This Python cannot make virtual environments." "$version-venv" "$version"
    fi
    rm -rf .venv
    trap 'rm -rf .venv' EXIT
    trap 'exit 130' INT TERM
    if command -v uv >/dev/null; then uv venv --quiet --python "${python:->=3.11}" .venv
    else "$python" -m venv .venv
    fi
fi

echo "Installing into .venv ..." >&2
if command -v uv >/dev/null; then
    uv pip install --quiet --compile-bytecode --python .venv -c constraints.txt -e ".${1:-}"
else
    .venv/bin/python -m pip --version >/dev/null 2>&1 || .venv/bin/python -m ensurepip >/dev/null
    .venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".${1:-}"
fi
# The sandbox cannot write bytecode, so the Python harness is compiled here, as pip does for a wheel.
.venv/bin/python -m compileall -q src
trap - EXIT
