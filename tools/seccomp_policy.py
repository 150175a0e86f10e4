"""The system calls that students' programs and compilers may make. `make filters` compiles this policy.

A call that is not listed answers ENOSYS. That includes `clone3` and `openat2`, whose flags a filter
cannot read: libc then falls back to `clone` and `openat`. Landlock decides which files may be opened.
"""

import ctypes.util
import errno
import os
import tempfile
import textwrap
from pathlib import Path

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg

TARGET = Path(__file__).parents[1] / "src/webmapreduce/sandbox/filters.py"
ARCHITECTURES = {"x86_64": seccomp.Arch.X86_64, "aarch64": seccomp.Arch.AARCH64}
OWN_PID = 0x7E57AB1E  # no real pid is this large; the launcher puts the command's own in its place

ALLOWED = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek ftruncate fadvise64
    close close_range dup dup2 dup3 pipe pipe2 eventfd2
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents64 getcwd chdir fchdir
    brk munmap mremap mprotect madvise mincore msync membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield getcpu
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups capget
    uname sysinfo getrandom execve exit exit_group
"""
ALLOWED_IN_A_BUILD = """
    fork vfork wait4 waitid rmdir unlink unlinkat rename renameat renameat2
"""
# Runtimes give up when these fail, and none of them needs the effect.
PRETENDED = "prctl umask sched_setaffinity sched_setparam sched_setscheduler fsync fdatasync"
PRETENDED_IN_A_BUILD = "chmod fchmod fchmodat"  # the linker marks its output; the host sets the mode
# Refused like all the rest, but with an error that reads better than "Function not implemented".
NOT_PERMITTED = "socket chown fchown lchown fchownat truncate flock setsid setpgid"
NOT_PERMITTED_IN_A_RUN = "fork vfork chmod fchmod fchmodat mkdir mkdirat rmdir unlink unlinkat rename renameat"

# These numbers are the same on both architectures.
CLONE_THREAD, O_ACCMODE, MAP_SHARED, MAP_ANONYMOUS, AF_UNIX, SOCK_STREAM = 0x10000, 3, 1, 0x20, 1, 1
CLONE_NAMESPACES_OR_PARENT = 0x7E028000
FCNTL = {"F_DUPFD": 0, "F_GETFD": 1, "F_SETFD": 2, "F_GETFL": 3, "F_SETFL": 4, "F_DUPFD_CLOEXEC": 1030}
IOCTL = {"TCGETS": 0x5401, "FIONREAD": 0x541B, "FIONBIO": 0x5421, "FIONCLEX": 0x5450, "FIOCLEX": 0x5451}

Rule = tuple[int, str, *tuple[Arg, ...]]


def rules(profile: str) -> list[Rule]:
    refuse = ERRNO(errno.EPERM)
    found: list[Rule] = [(ALLOW, name) for name in ALLOWED.split()]
    found += [(ERRNO(0), name) for name in PRETENDED.split()]
    found += [(refuse, name) for name in NOT_PERMITTED.split()]
    found += [(ALLOW, "fcntl", Arg(1, EQ, command)) for command in FCNTL.values()]
    found += [(ALLOW, "ioctl", Arg(1, EQ, command)) for command in IOCTL.values()]
    found += [(ALLOW, "prlimit64", Arg(0, EQ, 0))]
    found += [(ALLOW, "socketpair", Arg(0, EQ, AF_UNIX), Arg(1, MASKED_EQ, 0xF, SOCK_STREAM))]
    for name in ("kill", "tgkill"):
        found += [(ALLOW, name, Arg(0, EQ, OWN_PID)), (refuse, name, Arg(0, NE, OWN_PID))]
    # Shared anonymous memory can be filled and then unmapped page by page, which hides it from the watch.
    found += [(ALLOW, "mmap", Arg(3, MASKED_EQ, flag, 0)) for flag in (MAP_SHARED, MAP_ANONYMOUS)]
    # Before Landlock 3, O_TRUNC empties a file that is opened without asking to write.
    for name, flags in (("open", 1), ("openat", 2)):
        found += [(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))]
        for mode in (os.O_WRONLY, os.O_RDWR):
            found += [(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC | O_ACCMODE, os.O_TRUNC | mode))]
    if profile == "build":
        found += [(ALLOW, name) for name in ALLOWED_IN_A_BUILD.split()]
        found += [(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_NAMESPACES_OR_PARENT, 0))]
        # The supervisor could neither measure nor remove a folder that its owner may not list.
        found += [(ALLOW, name, Arg(mode, MASKED_EQ, 0o700, 0o700)) for name, mode in (("mkdir", 1), ("mkdirat", 2))]
        found += [(ERRNO(0), name) for name in PRETENDED_IN_A_BUILD.split()]
    else:
        found += [(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD | CLONE_NAMESPACES_OR_PARENT, CLONE_THREAD))]
        found += [(refuse, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))]
        found += [(refuse, name) for name in NOT_PERMITTED_IN_A_RUN.split()]
    return found


def compile_filter(architecture: int, profile: str) -> bytes:
    program = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    program.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    if not program.exist_arch(architecture):
        program.add_arch(architecture)
        program.remove_arch(seccomp.Arch.NATIVE)
    for rule in rules(profile):
        program.add_rule(*rule)
    with tempfile.TemporaryFile() as file:
        program.export_bpf(file)
        file.seek(0)
        return file.read()


def library_version() -> str:
    """Another version may compile the same policy to other bytes."""
    library = ctypes.CDLL(ctypes.util.find_library("seccomp"))
    library.seccomp_version.restype = ctypes.POINTER(ctypes.c_uint * 3)
    return "libseccomp " + ".".join(map(str, library.seccomp_version().contents))


def module_text() -> str:
    rows = ['"""Seccomp filters. Written by `make filters` from tools/seccomp_policy.py: edit that."""', ""]
    rows += [f"# Compiled by {library_version()}.", f"OWN_PID = 0x{OWN_PID:X}", "FILTERS = {"]
    for name, architecture in ARCHITECTURES.items():
        rows.append(f'    "{name}": {{')
        for profile in ("run", "build"):
            code = textwrap.wrap(compile_filter(architecture, profile).hex(" ", 8), 101)
            rows += [f'        "{profile}": """', *(" " * 8 + row for row in code), '        """,']
        rows.append("    },")
    return "\n".join([*rows, "}", ""])


if __name__ == "__main__":
    TARGET.write_text(module_text())
