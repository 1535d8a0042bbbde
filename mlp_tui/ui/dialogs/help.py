"""The page under `?`, made from the bindings so that no key goes unlisted."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding
from textual.widgets import Static

from mlp_tui.ui.dialogs.simple import Page
from mlp_tui.ui.paint.look import Look


def help_page(sections: Iterable[tuple[str, Sequence[Binding]]], look: Look) -> Page:
    from rich.table import Table

    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", no_wrap=True)
    table.add_column()
    for title, bindings in sections:
        if bindings and table.rows:
            table.add_row()
        if bindings:
            table.add_row("", look.text((title, "bold warn")))
        for binding in bindings:
            table.add_row(
                look.text((binding.key_display or "", "bold accent")), look.text((binding.tooltip, "text"))
            )
    return Page("Keys", [Static(table)])
