"""The signals that ask a program to end."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Windows has no SIGHUP.
ENDING_SIGNALS = tuple(kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGTERM", "SIGHUP"))


@contextmanager
def on_ending_signal(action: Callable[[int], object]) -> Iterator[None]:
    """Call `action` with the exit status that the signal stands for, unless it is ignored (nohup)."""
    heard = [kind for kind in ENDING_SIGNALS if signal.getsignal(kind) != signal.SIG_IGN]
    earlier = {kind: signal.signal(kind, lambda number, _: action(128 + number)) for kind in heard}
    try:
        yield
    finally:
        for kind, handler in earlier.items():
            signal.signal(kind, handler)
