"""Driving the app as a person would: press keys, wait, and read the screen."""

import asyncio
import time
from contextlib import asynccontextmanager

import mlp_tui
from mlp_tui.options import Options
from mlp_tui.ui.app import MlpApp
from mlp_tui.ui.start import Display, Start

PATIENCE = 90  # Seconds. Far more than anything needs, even with a compile on a busy machine.


@asynccontextmanager
async def running(data=None, size=(80, 24), lesson=None, display=None, output=None, **options):
    """The app's pilot, as after `mlp-tui` or `mlp-tui watch DATA --OPTION ...`."""
    start = Start(Options(data, **options) if data else None, output, lesson)
    app = MlpApp(start, display or Display())
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            yield pilot
    finally:
        app.said_on_leaving = app.farewell()


def screen_text(pilot):
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def until(pilot, condition):
    """Wait until the screen shows this text, or until this function returns something true."""
    check = (lambda: condition in screen_text(pilot)) if isinstance(condition, str) else condition
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert pilot.app.is_running and time.monotonic() < deadline, (
            f"No {condition!r} in\n{screen_text(pilot)}"
        )
        await asyncio.sleep(0.03)
    return result


async def choose_dial(pilot, label):
    """Go down the open form to the dial with this label."""
    await until(pilot, "‹")
    form = pilot.app.screen.view.form
    await until(pilot, lambda: form.move(1) or form.dial.label.strip() == label)


async def click_on(pilot, text, offset=0):
    """Click where the screen shows this text."""
    await until(pilot, text)
    row, line = next((row, line) for row, line in enumerate(screen_text(pilot).splitlines()) if text in line)
    await pilot.click(offset=(line.index(text) + offset, row))


def kept_networks(home):
    return [mlp_tui.load(file) for file in sorted((home / "models").glob("*.mlp"))]
