"""What Textual's command palette finds: any command whose name or sentence holds the words typed."""

from collections.abc import Callable
from typing import NamedTuple

from textual.await_complete import AwaitComplete
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider

from mlp_tui.ui.paint.lines import fitted
from mlp_tui.ui.paint.look import look_of

_NAME_WIDTH = 16


class Command(NamedTuple):
    name: str
    about: str
    where: str  # The screen, and the key.
    run: Callable[[], object]


class Palette(CommandPalette):
    CSS_PATH = "dialogs.tcss"

    def __init__(self, commands: list[Command]) -> None:
        super().__init__([_provider_of(commands)], placeholder="Type the name of a feature")

    def dismiss(self, result: None = None) -> AwaitComplete:
        """A second key or click may arrive before the first has closed it."""
        return super().dismiss(result) if self.is_active else AwaitComplete()


def _provider_of(commands: list[Command]) -> type[Provider]:
    class Commands(Provider):
        async def discover(self) -> Hits:
            async for hit in self.search(""):
                yield DiscoveryHit(hit.prompt, hit.command, hit.text, hit.help)

        async def search(self, query: str) -> Hits:
            look, words = look_of(self.app), query.casefold().split()
            where_width = 27 if self.app.size.width >= 110 else 10  # A longer one shifts its own row.
            for place, command in enumerate(commands):
                name = command.name.casefold()
                if all(word in f"{name} {command.about} {command.where}".casefold() for word in words):
                    # The name counts most. Among equals the nearest wins, and those are listed first.
                    match = (name == " ".join(words)) + all(word in name for word in words)
                    score = (match + 1 - place / len(commands)) / 3
                    shown = look.text(
                        (fitted(command.name, _NAME_WIDTH), "bold text"),
                        (f" {command.where:{where_width}} ", "accent"),
                        (command.about, "dim"),
                    )
                    yield Hit(score, shown, command.run, command.name)

    return Commands
