"""Messages between a client and its supervisor. Both ends are ours; no command can reach either."""

import pickle
import socket
from dataclasses import dataclass

from webmapreduce.sandbox.command import Command

RENEW = b"r"  # the command has made progress, so its CPU and clock limits start afresh


@dataclass(frozen=True)
class Run:
    command: Command
    abi: int  # the Landlock version to apply; 0 runs the command unconfined


@dataclass(frozen=True)
class Remove:
    """Remove this folder when the client lets go of it, or dies."""

    folder: str


def send(channel: socket.socket, message: object) -> None:
    data = pickle.dumps(message)
    channel.sendall(len(data).to_bytes(4) + data)


def receive(channel: socket.socket) -> object:
    """The next message, or None if the other end has gone."""
    try:
        size = int.from_bytes(channel.recv(4, socket.MSG_WAITALL))
        data = channel.recv(size, socket.MSG_WAITALL) if size else b""
    except ConnectionError:
        return None
    return pickle.loads(data) if size and len(data) == size else None
