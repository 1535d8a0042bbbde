"""Work off the UI thread. The threads are daemons, so quitting never waits for a compile."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from threading import Lock, Thread
from typing import Any, TypeVar

from textual.app import App
from textual.message_pump import MessagePump
from textual.notifications import SeverityLevel

from mlp_tui.errors import MlpError
from mlp_tui.text import printable

Result = TypeVar("Result")
_importing = Lock()  # Packages with import cycles can break when two threads enter them at once.


def load_engine() -> None:
    with _importing:
        import_module("mlp_tui.runs.run")


def in_background(
    owner: MessagePump,
    work: Callable[[], Result],
    done: Callable[[Result], object],
    failed: Callable[[MlpError], object],
) -> None:
    """Run `work` with the engine loaded, then `done` or `failed` on the UI thread. A bug ends the app."""

    def attempt() -> None:
        try:
            load_engine()
            result = work()
        except MlpError as error:
            tell(owner, failed, error)
        except MemoryError:
            tell(owner, failed, MlpError("There is not enough memory for that."))
        except Exception as error:
            tell(owner, raise_on_ui_thread, error)
        else:
            tell(owner, done, result)

    Thread(target=attempt, daemon=True).start()


def tell(owner: MessagePump, callback: Callable[..., object], *arguments: object) -> None:
    """Have the UI thread make a call, without waiting for it."""
    with suppress(RuntimeError):  # The app has closed meanwhile.
        owner.call_later(callback, *arguments)


def say(app: App[Any], text: str, severity: SeverityLevel = "information") -> None:
    app.notify(printable(text), severity=severity, markup=False, timeout=8 if severity == "error" else 4)


def raise_on_ui_thread(error: Exception) -> None:
    raise error


class Latest:
    """Runs one piece of work at a time, and of those that wait, only the newest."""

    def __init__(self, owner: MessagePump, failed: Callable[[MlpError], object]) -> None:
        self._owner, self._failed = owner, failed
        self._waiting: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self.busy = False

    def ask(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self._waiting = work, done
        if not self.busy:
            self._next()

    def _next(self) -> None:
        waiting, self._waiting = self._waiting, None
        self.busy = waiting is not None
        if waiting:
            work, done = waiting
            in_background(self._owner, work, partial(self._end, done), partial(self._end, self._failed))

    def _end(self, callback: Callable[[Any], object], result: object) -> None:
        self._next()
        callback(result)
