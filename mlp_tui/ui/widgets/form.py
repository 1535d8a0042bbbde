"""A list of dials, with a line of help for the chosen one."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.widgets import OptionList

from mlp_tui.errors import MlpError
from mlp_tui.ui.paint.lines import Line, fitted, prose
from mlp_tui.ui.paint.look import look_of
from mlp_tui.ui.state.dials import Dial
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.panel import Panel


class Form(Panel):
    def __init__(
        self, title: str, dials: Callable[[], Sequence[Dial]], complain: Callable[[MlpError], object]
    ) -> None:
        self._list, self._about = _DialList(self._clicked), Label(self._help)
        super().__init__(title, self._list, self._about)
        self._make_dials, self._complain = dials, complain
        self._dials: Sequence[Dial] = ()
        self._rows: list[Text] = []
        self._label: str | None = None  # Of the chosen dial, which stays chosen while others come and go.
        self._arrows = (0, 0)

    @property
    def dial(self) -> Dial | None:
        """The chosen one. At first, that is the first dial that differs from the recipe."""
        dials = self._make_dials()
        named = [dial for dial in dials if dial.label == self._label]
        return next(iter([*named, *(dial for dial in dials if dial.reset), *dials]), None)

    def choose(self, label: str) -> None:
        self._label = label
        self.redraw()

    def move(self, step: int) -> None:
        if labels := [dial.label for dial in self._make_dials()]:
            at = labels.index(self.dial.label) if self.dial else 0
            self.choose(labels[(at + step) % len(labels)])

    def turn(self, step: int) -> None:
        if dial := self.dial:
            self.attempt(lambda: dial.turn(step))

    def attempt(self, change: Callable[[], object]) -> None:
        self._label = self.dial.label if self.dial else None
        try:
            change()
        except MlpError as error:
            self._complain(error)

    def place_inside(self, area: Region) -> Places:
        for_help = 0 if area.height < 5 else 2 if area.height < 14 or area.width > 50 else 4
        dials, about = rows(area, 1.0, for_help)
        return {self._list: dials, self._about: about}

    def resized(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        dials, chosen = self._make_dials(), self.dial
        self._dials = dials
        side = max((len(dial.label) for dial in dials), default=0) + 2
        room = max(4, min(self.outer_size.width - side - 8, 28))
        self._arrows = side, side + room + 3
        wanted = [
            self._row(dial, side, room, chosen is not None and dial.label == chosen.label) for dial in dials
        ]
        if len(wanted) != len(self._rows):
            self._list.set_options(wanted)
        else:
            for index, (row, earlier) in enumerate(zip(wanted, self._rows, strict=True)):
                if row != earlier:
                    self._list.replace_option_prompt_at_index(index, row)
        self._rows = wanted
        if chosen:
            self._list.highlighted = [dial.label for dial in dials].index(chosen.label)
            self._list.scroll_to_highlight()
        super().redraw()

    def _row(self, dial: Dial, side: int, room: int, chosen: bool) -> Text:
        value = fitted(dial.shown.center(room), room)
        return look_of(self.app).text(
            (fitted(f" {dial.label}", side), "bright" if chosen else "dim"),
            ("‹ " if chosen else "  ", "bold accent"),
            (value, "bold warn" if dial.reset else "bright" if chosen else "text"),
            (" ›" if chosen else "  ", "bold accent"),
        )

    def _help(self, width: int, height: int) -> list[Line]:
        lines = prose([[(dial.about, "text")]], width) if (dial := self.dial) else []
        return [[]] * (height - len(lines)) + lines

    def _clicked(self, index: int, column: int) -> None:
        """A click chooses a dial. On the chosen one, it turns it towards the nearer arrow."""
        for dial in self._dials[index : index + 1]:
            if self.dial and dial.label == self.dial.label and column >= self._arrows[0]:
                self.turn(1 if column > sum(self._arrows) / 2 else -1)
            self.choose(dial.label)


class _DialList(OptionList, can_focus=False):
    def __init__(self, clicked: Callable[[int, int], object]) -> None:
        super().__init__()
        self._clicked = clicked

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        self._clicked(event.y + self.scroll_offset.y, event.x)
