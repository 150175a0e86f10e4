"""The process that forks every command, watches it, and cleans up if the client dies.

It has one thread, so that forking is safe and the parent-death signal means what it says. Each request
comes with a socket of its own: the client ends a command, or gives up a folder, by closing that.
"""

import contextlib
import os
import selectors
import shutil
import signal
import socket
import time

from webmapreduce.sandbox import kernel, wire
from webmapreduce.sandbox.child import Child

WATCH_SECONDS = 0.04
MOST_FDS = 16


class Supervisor:
    def __init__(self, control: socket.socket) -> None:
        self.control: socket.socket | None = control
        self.children: dict[socket.socket, Child] = {}
        self.folders: dict[socket.socket, str] = {}
        self.released: list[socket.socket] = []
        self.selector = selectors.DefaultSelector()
        self.selector.register(control, selectors.EVENT_READ, self.accept)
        self.signals = socket.socketpair()
        self.signals[1].setblocking(False)
        signal.set_wakeup_fd(self.signals[1].fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self.selector.register(self.signals[0], selectors.EVENT_READ, lambda wakeup: wakeup.recv(4096))

    def serve(self) -> None:
        watch_at = 0.0
        while self.control or self.children or self.folders:
            for key, _ in self.selector.select(WATCH_SECONDS if self.children else None):
                key.data(key.fileobj)
            self.reap()
            self.remove_folders()
            if time.monotonic() >= watch_at:
                for child in self.children.values():
                    child.watch()
                watch_at = time.monotonic() + WATCH_SECONDS

    def accept(self, control: socket.socket) -> None:
        _, fds, _, _ = socket.recv_fds(control, 1, MOST_FDS)
        if not fds:
            self.selector.unregister(control)
            self.control = None
            return
        for fd in fds:
            os.set_inheritable(fd, False)
        channel = socket.socket(fileno=fds.pop(0))
        try:
            match wire.receive(channel):
                case wire.Run(command, abi):
                    self.children[channel] = Child(command, abi, fds)
                case wire.Remove(folder):
                    self.folders[channel] = folder
                case _:
                    raise ConnectionError
            self.selector.register(channel, selectors.EVENT_READ, self.listen)
        except OSError:  # the client has died, or there is no room for a process
            channel.close()
        for fd in fds:
            os.close(fd)

    def listen(self, channel: socket.socket) -> None:
        with contextlib.suppress(ConnectionError):
            if channel.recv(4096):
                self.children[channel].renew()
                return
        self.selector.unregister(channel)
        if channel in self.children:
            self.children[channel].signal(signal.SIGKILL)
        else:
            self.released.append(channel)

    def reap(self) -> None:
        """Report a command's end only when all its processes are gone."""
        with contextlib.suppress(ChildProcessError):
            while (ended := os.wait4(-1, os.WNOHANG))[0]:
                pid, status, used = ended
                for child in self.children.values():
                    if child.pid == pid:
                        child.ended(status, used.ru_utime + used.ru_stime)
        for channel, child in list(self.children.items()):
            if child.exit and not child.signal(signal.SIGKILL):
                del self.children[channel]
                with contextlib.suppress(KeyError):
                    self.selector.unregister(channel)
                with channel, contextlib.suppress(ConnectionError):
                    wire.send(channel, child.exit)

    def remove_folders(self) -> None:
        for channel in list(self.released):
            folder = self.folders[channel]
            if not any(child.command.folder.startswith(folder) for child in self.children.values()):
                shutil.rmtree(folder, ignore_errors=True)
                self.released.remove(channel)
                del self.folders[channel]
                channel.close()


def main(control: int) -> None:
    os.set_inheritable(control, False)
    kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    # A service manager stops everything at once. We stay to clean up, and end when the client has.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    Supervisor(socket.socket(fileno=control)).serve()
    os._exit(0)  # the client is waiting, and there is nothing to flush
