"""What the state of every screen can do: say that it changed, speak to the user, and queue work."""

from collections.abc import Callable
from typing import Any

from textual.app import App
from textual.notifications import SeverityLevel

from mlp_tui.errors import MlpError
from mlp_tui.ui.state.background import Latest, say, tell
from mlp_tui.ui.state.saver import Saver

STARTING = "Starting. A first launch spends a few seconds compiling the engine, once."


class State:
    def __init__(self, app: App[Any], saver: Saver) -> None:
        self._app, self.saver = app, saver
        self.listener: Callable[[bool], object] = lambda slow_too: None

    def changed(self, slow_too: bool = True) -> None:
        """Have the open view show it. Without `slow_too`, only the panels that follow every frame do."""
        self.listener(slow_too)

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        say(self._app, text, severity)

    def complain(self, error: MlpError) -> None:
        self.say(str(error), "error")

    def soon(self, callback: Callable[[], object]) -> None:
        """From any thread: have the UI thread make this call."""
        tell(self._app, callback)

    def queue(self) -> Latest:
        """For work off the UI thread, of which only the newest matters."""
        return Latest(self._app, self.complain)
