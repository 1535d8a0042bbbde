"""The signals that ask a program to end."""

import signal

# Windows has no SIGHUP.
ENDING_SIGNALS = tuple(kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGTERM", "SIGHUP"))
