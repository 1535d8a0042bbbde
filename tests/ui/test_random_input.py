"""Seeded random keys, clicks and resizes. MLP_TUI_EVENTS=5000 gives the long run."""

import asyncio
import os
import random

from textual import events

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.readers import named
from tests.ui.driving import running, until

EVENTS = int(os.environ.get("MLP_TUI_EVENTS", "400"))
SEED = int(os.environ.get("MLP_TUI_SEED", "1"))
LETTERS = "123123123abcdefghijklmnoprstuvwxyzFHILMNRSTVWZ.,+-=?[]0"
NAMED_KEYS = ["left", "right", "up", "down"] * 5 + ["enter", "escape", "space"] * 4
NAMED_KEYS += [
    "tab",
    "shift+tab",
    "pageup",
    "pagedown",
    "home",
    "end",
    "backspace",
    "shift+left",
    "shift+down",
    "ctrl+p",
]
SIZES = [(80, 24), (60, 20), (120, 40), (250, 70), (59, 19), (8, 3), (61, 70), (200, 20)]
FILES = [
    paths.ASSETS / "penguins.csv",
    paths.TRUTH_TABLES / "and.txt",
    paths.READER,
    paths.ASSETS,
    "no such file",
]


def offline(name, progress=None):
    raise MlpError(f"{name} is not downloaded in a test.")


async def shake(pilot, chance, count, letters, files=()):
    app = pilot.app
    for _ in range(count):
        kind, spot = (
            chance.random(),
            (chance.randrange(app.size.width), chance.randrange(app.size.height)),
        )
        if kind < 0.02:
            await pilot.resize_terminal(*chance.choice(SIZES))
        elif kind < 0.03 and files:
            app.post_message(events.Paste(str(chance.choice(files))))
        elif kind < 0.15:
            for event in (events.MouseDown, events.MouseMove, events.MouseUp):
                app.post_message(event(None, *spot, 0, 0, chance.choice([1, 1, 3]), False, False, False))
        else:
            key = chance.choice([*letters, *NAMED_KEYS])
            name = {".": "full_stop", ",": "comma", "+": "plus", "-": "minus", "?": "question_mark"}.get(
                key, key
            )
            app.post_message(events.Key(name, key if len(key) == 1 else None))
        await asyncio.sleep(chance.choice([0, 0, 0.01, 0.05]))
        assert app.is_running


async def test_random_input_neither_crashes_nor_hangs(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(named, "download", offline)
    chance = random.Random(SEED)
    files = [*FILES, *sorted((paths.ASSETS / "digits").iterdir())[:2]]
    async with running() as pilot:
        app = pilot.app
        monkeypatch.setattr(app, "action_quit", lambda: None)  # The footer and the palette offer it.
        await shake(pilot, chance, EVENTS, LETTERS, files)
        await pilot.resize_terminal(80, 24)
        await pilot.press(*["escape"] * 4, "1", "escape", "escape", "question_mark")
        await until(pilot, "Choose the problem")
    assert not app.return_code
