"""What `wmr serve` runs: the web processes, and a worker beside them."""

import contextlib
import functools
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from wsgiref.types import WSGIApplication

from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from webmapreduce.model.errors import InputError
from webmapreduce.web import site
from webmapreduce.web.proxy import as_the_browser_sent

CONNECTIONS, THREADS = 2048, 256  # for each web process
# A thread in a transaction gives way at each query. Everyone waits while it does, so it must soon be back.
SWITCH_SECONDS = 0.0005
STOP_SECONDS = 3
# With no handlers of its own, granian's few messages go to standard error.
TO_STANDARD_ERROR: dict[str, object] = {"loggers": {}, "handlers": {}}

logger = logging.getLogger(__name__)


def claim_port(host: str, port: int) -> tuple[str, int]:
    """The address to listen on. Granian would share a port in use with another granian, so this looks first."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if host == "localhost":
            family, address = socket.AF_INET, ("127.0.0.1", port)
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.") from error


def serve(address: str, port: int, when_ready: Callable[[], None]) -> None:
    def announce() -> None:
        while not _listening(address, port):
            threading.Event().wait(0.05)
        when_ready()

    server = Granian(
        "wmr",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        websockets=False,
        workers=site.web_process_count(),
        blocking_threads=THREADS,
        backpressure=CONNECTIONS,
        backlog=CONNECTIONS,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=TO_STANDARD_ERROR,
    )
    # Granian takes SIGHUP as "reload". A closed terminal should stop the site, unless it runs under nohup.
    on_hangup = signal.SIG_IGN if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else server.signal_handler_interrupt
    server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hangup))
    with _worker_beside():
        threading.Thread(target=announce, daemon=True).start()
        server.serve(target_loader=functools.partial(_application, os.getpid()), wrap_loader=False)


def _application(server: int) -> WSGIApplication:
    """Runs in each web process. It loads what the first request would otherwise wait for."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    site.end_with_parent(server)
    sys.setswitchinterval(SWITCH_SECONDS)
    site.start_django()
    site.sandbox()
    get_resolver().reverse_dict  # noqa: B018
    handler, url = WSGIHandler(), site.settings().url
    if not url:  # there is no proxy, so nobody's word is taken for a client's address
        return handler
    return lambda request, respond: handler(as_the_browser_sent(request, url), respond)


def _listening(address: str, port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection((address, port), timeout=1):
        return True
    return False


@contextlib.contextmanager
def _worker_beside() -> Iterator[None]:
    stopping = threading.Event()
    command = [sys.executable, "-P", "-m", "webmapreduce", "worker", "--parent", str(os.getpid())]

    def keep_running() -> None:
        while not stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=0) as worker:
                while worker.poll() is None and not stopping.wait(0.1):
                    pass
                worker.terminate()
            if not stopping.wait(1):
                logger.error("The worker ended with status %s. Starting another.", worker.returncode)

    keeper = threading.Thread(target=keep_running)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
