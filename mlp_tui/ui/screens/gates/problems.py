"""The row of problems to choose from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from mlp_tui.options import Options
from mlp_tui.readers.names import SHAPES, SHIPPED_GATES, gates
from mlp_tui.ui.lines import Line, fitted, spread, width_of, window
from mlp_tui.ui.screens.gates.placing import NAME
from mlp_tui.ui.widgets.chrome import Clickable


def is_shipped(source: str) -> bool:
    return source.lower() in (*SHIPPED_GATES, *SHAPES)


class Problems(Clickable):
    """Each problem remembers the options that it was last tried with."""

    def __init__(self, choose: Callable[[Options], object]) -> None:
        super().__init__()
        self._choose = choose
        self._known = {name: Options(name) for name in (*gates(), *SHAPES, NAME)}
        self._current = "xor"
        self.aside = ""

    def remember(self, options: Options) -> None:
        self._current = options.data.lower() if options.data.lower() in self._known else options.data
        self._known[self._current] = options
        self.refresh()

    def known(self, name: str) -> Options:
        return self._known[name]

    def neighbour(self, step: int) -> Options:
        names = list(self._known)
        return self._known[names[(names.index(self._current) + step) % len(names)]]

    def draw(self, width: int, height: int) -> list[Line]:
        names = list(self._known)
        at = names.index(self._current) if self._current in names else 0
        aside: Line = [(f"{self.aside} ", "dim")]
        for room in range(len(names), 0, -1):
            self._spots = []
            line: Line = [(" ", "text")]
            shown = window(len(names), room, at)
            for name in (names[index] for index in shown):
                label = fitted(Path(name).stem, 16).rstrip()
                label = label.upper() if name in SHIPPED_GATES else label
                role = "bold paper on warn" if name == self._current else "dim"
                self.add(line, [(f" {label} ", role)], partial(self._choose, self._known[name]))
            if width_of(line + aside) < width:
                break
        return [spread(line, aside, width)]
