"""How commands take a request to stop."""

import signal


def unwind_on_sigterm() -> None:
    """So that a command that is stopped removes what it had begun, as it does after Ctrl+C."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
