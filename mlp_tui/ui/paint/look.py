"""Colours by role, for each theme and each kind of terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any

from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from mlp_tui.text import printable
from mlp_tui.ui.paint.ascii import AsciiFilter

LEVELS = 24  # Of a ramp. More would break up runs of equal cells, and so cost bytes.

PALETTES = {
    "dark": {
        "paper": "#0d1018",
        "bar": "#181d2b",
        "well": "#05070c",
        "line": "#323a52",
        "dim": "#8089a3",
        "text": "#d5daea",
        "bright": "#ffffff",
        "accent": "#7dd6ff",
        "good": "#6fe3a5",
        "bad": "#ff7a8a",
        "warn": "#ffd479",
        "blue": "#5aa9ff",
        "orange": "#ffa552",
        "violet": "#c49bff",
        "pink": "#ff8ae2",
        "lime": "#c6e84f",
        "faint": "#4b4573",
        "sea": "#12336e",
        "land": "#7d3a0d",
    },
    "light": {
        "paper": "#fbfaf6",
        "bar": "#e9e7df",
        "well": "#ffffff",
        "line": "#b9b7b0",
        "dim": "#62656f",
        "text": "#20232d",
        "bright": "#000000",
        "accent": "#00679e",
        "good": "#0b7a44",
        "bad": "#c4213b",
        "warn": "#8a5c00",
        "blue": "#1663d1",
        "orange": "#cc5a00",
        "violet": "#7a3fd1",
        "pink": "#c2279b",
        "lime": "#668a00",
        "faint": "#c3b8e0",
        "sea": "#a3c6fa",
        "land": "#ffcf9a",
    },
}
CLASS_ROLES = ("blue", "orange", "good", "violet", "bad", "warn")
CLASS_MARKS = "○●▲◆■▽"  # So that no meaning rests on hue alone.
RUN_ROLES = ("accent", "orange", "good", "violet", "bad", "warn", "blue", "text")  # For curves side by side.


def class_role(label: int) -> str:
    return CLASS_ROLES[label % len(CLASS_ROLES)]


def class_mark(label: int) -> str:
    return CLASS_MARKS[label % len(CLASS_MARKS)]


def theme_for(name: str) -> Theme:
    colours = PALETTES[name]
    return Theme(
        name=name,
        dark=name == "dark",
        primary=colours["accent"],
        secondary=colours["blue"],
        accent=colours["orange"],
        foreground=colours["text"],
        background=colours["paper"],
        surface=colours["paper"],
        panel=colours["bar"],
        success=colours["good"],
        warning=colours["warn"],
        error=colours["bad"],
        variables={role: colours[role] for role in ("line", "dim")},
    )


@dataclass(eq=False)
class Ramp:
    """Colours for a picture's levels, and how much ink stands for each where colours are too few."""

    colours: list[Color]
    ink: list[float]
    cells: dict[int, tuple[str, Style]] = field(default_factory=dict)  # By top and bottom level.

    def point(self, label: int) -> int:
        """The level for a pixel that marks an example. Every ramp ends with one for each class colour."""
        return len(self.colours) - len(CLASS_ROLES) + label % len(CLASS_ROLES)


class Look:
    """`grey`: the terminal shows no hues. `coarse`: pictures are drawn with shade characters."""

    def __init__(self, theme: str = "dark", grey: bool = False, coarse: bool = False) -> None:
        self.theme, self.grey, self.coarse = theme, grey, coarse
        self.colours = {role: Color.parse(colour) for role, colour in PALETTES[theme].items()}
        if coarse:  # Among 16 colours, a faint line would be the paper itself.
            self.colours["line"] = self.colours["faint"] = self.colours["dim"]
        self.hueless = grey or coarse  # Then shapes must tell apart what hues otherwise do.
        self._styles: dict[str, Style] = {}
        self._ramps: dict[str, Ramp] = {}

    def style(self, words: str) -> Style:
        """From roles: "dim", "bold good", "paper on accent"."""
        if words not in self._styles:
            front, _, back = words.partition(" on ")
            *marks, role = front.split()
            self._styles[words] = Style(
                color=self.colours[role].rich_color,
                bgcolor=self.colours[back or "paper"].rich_color,
                bold="bold" in marks or None,
                underline="underline" in marks or None,
            )
        return self._styles[words]

    def text(self, *spans: tuple[str, str]) -> Text:
        """For Textual's own lists and tables, which would read a plain string as markup."""
        styled = ((printable(text), self.style(words)) for text, words in spans)
        return Text.assemble(*((text, Style(color=s.color, bold=s.bold)) for text, s in styled))

    def ramp(self, name: str) -> Ramp:
        """One of six ramps.

        "ink" runs from blank to full, "signed" from negative to positive, and "map" from class 0 to 1.
        "classes" holds a band for each class colour, from doubtful to sure. "photo" is black to white.
        "terrain" runs from low to high, and stays quiet enough for paths to be drawn over it.
        """
        if name not in self._ramps:
            ramp = self._ramps[name] = self._make_ramp(name)
            ramp.colours += [self._point_colour(role) for role in CLASS_ROLES]
            ramp.ink = ramp.ink + [1.0] * len(CLASS_ROLES)
        return self._ramps[name]

    def _point_colour(self, role: str) -> Color:
        return self.colours[role].blend(self.colours["bright"], 0.3 if self.theme == "dark" else 0.1)

    def _make_ramp(self, name: str) -> Ramp:
        colour = self.colours
        well, bright, blue, orange = (colour[role] for role in ("well", "bright", "blue", "orange"))
        rising = [level / LEVELS for level in range(LEVELS + 1)]
        if name == "ink":
            return Ramp(
                _blend([well, well.blend(blue, 0.55), colour["accent"].blend(bright, 0.4), bright]), rising
            )
        if name == "terrain":
            peak = colour["sea"].blend(colour["violet"], 0.4 if self.theme == "dark" else 0.22)
            return Ramp(_blend([well, colour["sea"], peak]), [0.7 * share for share in rising])
        if name == "photo":
            return Ramp(_blend([Color(0, 0, 0), Color(235, 235, 230)]), rising[::-1])
        if name == "classes":
            hues = [colour[role] for role in CLASS_ROLES]
            shares = [0.1 + 0.11 * index for index in range(len(hues))]
            ends = [
                well.blend(bright, s) if self.grey else well.blend(h, 0.45)
                for h, s in zip(hues, shares, strict=True)
            ]
            bands = [shade for end in ends for shade in _blend([well.blend(end, 0.2), end])]
            return Ramp(bands, [share for share in shares for _ in rising])
        ink = rising if name == "signed" else [0.5 * share for share in rising]
        if self.grey:
            return Ramp(_blend([well, well.blend(bright, ink[-1])]), ink)
        if name == "signed":
            return Ramp(_blend([blue.blend(bright, 0.4), blue, well, orange, orange.blend(bright, 0.5)]), ink)
        return Ramp(_blend([colour["sea"], colour["bar"], colour["land"]]), ink)


_look = cache(Look)


def look_of(app: App[Any]) -> Look:
    few_colours = app.console.color_system in ("standard", "windows")
    ascii_only = any(isinstance(each, AsciiFilter) for each in app.get_line_filters())
    return _look(app.theme, app.no_color, few_colours or ascii_only)


def _blend(stops: Sequence[Color]) -> list[Color]:
    steps = LEVELS // (len(stops) - 1)
    return [start.blend(end, step / steps) for start, end in pairwise(stops) for step in range(steps)] + [
        stops[-1]
    ]
