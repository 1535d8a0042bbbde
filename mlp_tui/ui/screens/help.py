"""The page under `?`, made from the screens' own bindings so that no key goes unlisted."""

from collections.abc import Iterator, Sequence

from textual.binding import Binding, BindingType

from mlp_tui.ui.lines import Line, wrapped
from mlp_tui.ui.screens.dialogs import Page

_KEY_WIDTH = 12


def help_page(sections: Sequence[tuple[str, Sequence[BindingType]]]) -> Page:
    def lines(width: int) -> list[Line]:
        return [line for title, bindings in sections for line in _section(title, bindings, width)][:-1]

    return Page("Keys", lines)


def _section(title: str, bindings: Sequence[BindingType], width: int) -> Iterator[Line]:
    yield [(title, "bold warn")]
    for binding in bindings:
        if isinstance(binding, Binding) and binding.description:
            keys = binding.key_display or binding.key
            for line in wrapped([(binding.description, "text")], width - _KEY_WIDTH):
                yield [(f"{keys:<{_KEY_WIDTH}}", "bold accent"), *line]
                keys = ""
    yield []
