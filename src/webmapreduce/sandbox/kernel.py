"""The Linux calls that confine a process: Landlock, seccomp and capabilities."""

import ctypes
import os
import stat
import struct
import sys
from collections.abc import Iterable

from webmapreduce.sandbox.filters import FILTERS, OWN_PID

_libc = ctypes.CDLL(None, use_errno=True)

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION_3 = 0x20080522

# Landlock's calls have the same numbers on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = RULE_PATH_BENEATH = 1
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_DIR, MAKE_FILE, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
READ = EXECUTE | READ_FILE | READ_DIR
WRITE = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE
RIGHTS_OF_A_FILE = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
# How many file rights each version knows. Seccomp covers what later versions add.
RIGHTS_KNOWN = {1: 13, 2: 14, 3: 15}


def landlock_abi() -> int:
    """The Landlock version that we can use here, or 0 where there is no sandbox."""
    if sys.platform != "linux" or os.uname().machine not in FILTERS:
        return 0
    try:
        return min(_call("syscall", CREATE_RULESET, None, 0, ASK_VERSION), max(RIGHTS_KNOWN))
    except OSError:
        return 0


def prctl(option: int, value: int, data: bytes | None = None) -> None:
    if sys.platform == "linux":
        _call("prctl", option, value, data, 0, 0)


def drop_privileges() -> None:
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    _call("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24))


def restrict_files(abi: int, grants: Iterable[tuple[str, int]]) -> None:
    """Refuse all file access but the given rights beneath the given paths, where those exist."""
    handled = (1 << RIGHTS_KNOWN[abi]) - 1
    ruleset = _call("syscall", CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for path, rights in grants:
        try:
            fd = os.open(path, os.O_PATH)
        except FileNotFoundError:
            continue
        rights &= handled if stat.S_ISDIR(os.fstat(fd).st_mode) else handled & RIGHTS_OF_A_FILE
        _call("syscall", ADD_RULE, ruleset, RULE_PATH_BENEATH, struct.pack("=Qi", rights, fd), 0)
        os.close(fd)
    _call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def restrict_calls(profile: str) -> None:
    """Load the seccomp filter of a profile, "run" or "build"."""
    code = bytes.fromhex(FILTERS[os.uname().machine][profile])
    code = code.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
    buffer = ctypes.create_string_buffer(code)
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)))


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}({arguments[0]!r}): {os.strerror(number)}")
    return result
