"""A list of settings for the arrow keys: up and down choose one, left and right turn it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from textual import events

from mlp_tui.ui.lines import Line, fitted, window, wrapped
from mlp_tui.ui.widgets.canvas import Canvas


@dataclass(frozen=True)
class Dial:
    label: str
    value: Any
    notches: Sequence[Any]
    set: Callable[[Any], None]
    about: str = ""
    show: Callable[[Any], str] = str
    parse: Callable[[str], Any] | None = None  # If a value may also be typed.

    def turned(self, step: int) -> Any:
        """The next notch that way. Numbers stop at the ends, and other choices go round."""
        notches = list(self.notches)
        if isinstance(self.value, int | float | tuple) and not isinstance(self.value, bool):
            beyond = [
                n
                for n in notches
                if (_size(n) > _size(self.value) if step > 0 else _size(n) < _size(self.value))
            ]
            return beyond[0 if step > 0 else -1] if beyond else self.value
        at = notches.index(self.value) if self.value in notches else -(step > 0)
        return notches[(at + step) % len(notches)]


def _size(value: Any) -> Any:
    return (len(value), value) if isinstance(value, tuple) else value


class Dials(Canvas):
    def __init__(self, title: str, dials: Callable[[], Sequence[Dial]]) -> None:
        super().__init__(title)
        self._dials = dials
        self._chosen = 0
        self._rows: dict[int, int] = {}
        self._middle = 0
        self.active = True
        self.start_on: str | None = None  # The label to choose, once there are dials.

    @property
    def dial(self) -> Dial | None:
        dials = self._dials()
        return dials[min(self._chosen, len(dials) - 1)] if dials else None

    def move(self, step: int) -> None:
        count = max(1, len(self._dials()))
        self._chosen = (min(self._chosen, count - 1) + step) % count
        self.refresh()

    def turn(self, step: int) -> None:
        if (dial := self.dial) and (value := dial.turned(step)) != dial.value:
            dial.set(value)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if (index := self._rows.get(event.y - self.margin.y)) is None:
            return
        if index == self._chosen:
            self.turn(1 if event.x > self._middle else -1)
        self._chosen = index
        self.refresh()

    def draw(self, width: int, height: int) -> list[Line]:
        dials = self._dials()
        self.frame_role, self._rows = "accent" if self.active else "line", {}
        if not dials:
            return []
        if self.start_on in (labels := [dial.label for dial in dials]):
            self._chosen, self.start_on = labels.index(self.start_on), None
        chosen = min(self._chosen, len(dials) - 1)
        label_width = max(len(dial.label) for dial in dials) + 1
        value_width = max(4, min(width - label_width - 6, 22))
        self._middle = label_width + 3 + value_width // 2
        spacing = 2 if height >= 2 * len(dials) + 6 else 1
        lines: list[Line] = [[]] if height > len(dials) + 5 else []
        for index in window(len(dials), height, chosen):
            dial, current = dials[index], self.active and index == chosen
            value = fitted(dial.show(dial.value).center(value_width), value_width)
            self._rows[len(lines)] = index
            knob = (f"‹ {value} ›", "bold paper on accent") if current else (f"  {value}  ", "text")
            lines += [[(f" {dial.label:<{label_width}}", "bright" if current else "dim"), knob]]
            lines += [[]] * (spacing - 1)
        about = wrapped([(dials[chosen].about, "dim")], width - 2) if self.active else []
        gap = height - len(lines) - len(about)
        return lines + [[]] * gap + [[(" ", "text"), *line] for line in about if gap >= 0]
