"""The page under `?`, made from the bindings so that no key goes unlisted."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual.binding import Binding
from textual.geometry import Size

from mlp_tui.ui.dialogs.simple import Page
from mlp_tui.ui.paint.lines import Line, fitted, wrapped
from mlp_tui.ui.widgets.canvas import Canvas

Section = tuple[str, Sequence[Binding]]  # A title, and the keys under it.


def help_page(sections: Sequence[Section]) -> Page:
    return Page("Keys", [KeyList(sections)])


class KeyList(Canvas):
    """As tall as its lines. A Rich table of this length takes a tenth of a second to appear."""

    DEFAULT_CSS = "KeyList { height: auto; }"

    def __init__(self, sections: Sequence[Section]) -> None:
        super().__init__()
        self._sections = [(title, bindings) for title, bindings in sections if bindings]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width, 0))

    def draw(self, width: int, height: int) -> list[Line]:
        side = max(cell_len(key.key_display or "") for _, keys in self._sections for key in keys)
        indent = (" " * (side + 2), "text")
        lines: list[Line] = []
        for title, keys in self._sections:
            lines.append([indent, (title, "bold warn")])
            for key in keys:
                first, *rest = wrapped([(key.tooltip, "text")], width - side - 2)
                lines.append(
                    [(f"{fitted(key.key_display or '', side, right=True)}  ", "bold accent"), *first]
                )
                lines += [[indent, *line] for line in rest]
            lines.append([])
        return lines[:-1]
