"""The few connections that a process's many threads share. It has no thread of its own, so it survives a fork."""

import os
import select
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from webmapreduce.web.database.config import WAIT_SECONDS

MOST_CONNECTIONS = 8

Connection = psycopg.Connection[Any]


class Pool:
    def __init__(self) -> None:
        self._empty()
        os.register_at_fork(after_in_child=self._empty)  # psycopg never closes a connection of another process

    def _empty(self) -> None:
        self._idle: deque[Connection] = deque()
        self._turns = threading.Semaphore(MOST_CONNECTIONS)

    def take(self, connect: Callable[[], Connection]) -> Connection:
        if not self._turns.acquire(timeout=WAIT_SECONDS):
            raise psycopg.OperationalError(f"No connection came free in {WAIT_SECONDS} seconds.")
        try:
            return self._working_one() or connect()
        except BaseException:
            self._turns.release()
            raise

    def give_back(self, connection: Connection) -> None:
        if connection.info.transaction_status == TransactionStatus.IDLE:
            self._idle.append(connection)
        else:
            connection.close()
        self._turns.release()

    def _working_one(self) -> Connection | None:
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return None
            # An idle connection has nothing to read, unless it has been dropped.
            news = select.poll()
            news.register(connection, select.POLLIN)
            if not news.poll(0):
                return connection
            connection.close()
