"""After any keys and any way of leaving, all that the user made is found. MLP_TUI_SEEDS=100 tries more."""

import asyncio
import os
import random
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image
from textual import events

from mlp_tui.runs.store import FIRST_MOMENTS
from tests.ui.driving import kept_networks, running, until

SEEDS = int(os.environ.get("MLP_TUI_SEEDS", "4"))
ARROWS = ["left", "right", "up", "down"]
# Phrases that make something, which single keys then cut into.
PHRASES = [
    ["1", "e", "a", "right", "d"],
    ["1", "p", "right", "down", "left"],
    ["1", "plus", "plus", "plus", "R"],
    ["3", "e", "space", "down", "right", "space"],
    ["2", "o", "enter"],
    ["L", "down", "enter"],
    ["1", "o", *["down"] * 10, "right"],
]
KEYS = [*"123123abcdehnoprRstuxzWZ", *ARROWS * 2, "escape", "escape", "space", "enter", "full_stop", "plus"]


def crash():
    raise ZeroDivisionError


class Witness:
    """Notes what a user would count as theirs, from the app's state and not from its saving."""

    def __init__(self, app):
        self.app = app
        self.points, self.drawings = [()], [None]  # Each as it last was before it was cleared.
        self.sessions = {}  # To whether it is the user's network, and not the perceptron beside it.
        self.opening = app.playground.session

    def look(self):
        playground, pixels = self.app.playground, self.app.test.state.drawing.pad.pixels
        for made, now, empty in ((self.points, playground.points, ()), (self.drawings, pixels, None)):
            if np.any(now) or (isinstance(now, tuple) and now):
                made[-1] = now
            elif made[-1] is not empty:
                made.append(empty)
        for session in (*playground.sessions, *self.app.workshop.sessions):
            self.sessions[session] = session is not playground.rival and session is not self.opening

    def networks(self):
        last = self.app.playground.session, self.app.workshop.session
        for session, is_own in self.sessions.items():
            if (snapshot := session.snapshot) is None or snapshot.frame.status == "diverged":
                continue
            frame, on_points = snapshot.frame, snapshot.dataset.name == "my points"
            trained = is_own and (frame.status != "learning" or (session in last and frame.seen))
            if trained or (snapshot.run.changed_by_hand and not (is_own and on_points)):
                yield frame.network


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_whatever_was_made_is_found_again(seed, home):
    chance = random.Random(seed)
    with suppress(ZeroDivisionError):
        async with running() as pilot:
            app = pilot.app
            await until(pilot, "Network 2-3-1")
            witness = Witness(app)
            for _ in range(24):
                for key in chance.choice(PHRASES) if chance.random() < 0.4 else [chance.choice(KEYS)]:
                    app.post_message(events.Key(key, key if len(key) == 1 else None))
                    await pilot.pause(chance.choice([0, 0, 0, FIRST_MOMENTS / 30]))
                    witness.look()
            leaving = [lambda: app.simulate_key("q"), lambda: app.simulate_key("ctrl+c"), app.exit, crash]
            app.call_later(leaving[seed % len(leaving)])
            await asyncio.sleep(0.1)
    witness.look()

    tables = [np.loadtxt(file, str, delimiter=",", skiprows=1, ndmin=2) for file in home.glob("models/*.csv")]
    placed = [[(float(x), float(y), int(label == "orange")) for x, y, label in table] for table in tables]
    assert all(list(points) in placed for points in witness.points if points)
    drawn = [(~np.array(Image.open(file))).tobytes() for file in home.glob("digits/*.pgm")]
    assert all(pixels.tobytes() in drawn for pixels in witness.drawings if pixels is not None)
    weights = [model.network.parameters.tobytes() for model in kept_networks(home)]
    made = [network.parameters.tobytes() for network in witness.networks()]
    assert made and all(each in weights for each in made)
