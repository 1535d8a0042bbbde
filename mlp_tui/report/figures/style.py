"""What every figure shares: its look, its words and how it becomes a file."""

import io
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter, StrMethodFormatter

from mlp_tui.report.illustration import Illustration
from mlp_tui.text import printable, shortened

INK, DIM, FAINT = "#20232d", "#62656f", "#e3e1da"
BLUE, ORANGE, GREEN = "#1663d1", "#e06c00", "#0b8a5a"
_COLOURS = (BLUE, ORANGE, GREEN, "#7a3fd1", "#c4213b", "#0aa3c2", "#8a5c00", "#d6519f", "#6b8e00", "#4a5568")
SIGNED = LinearSegmentedColormap.from_list("signed", ["#0d47a1", "#6fa8f5", "#ffffff", "#ffb066", "#b84a00"])
SHARES = LinearSegmentedColormap.from_list("shares", ["#ffffff", "#a3c6fa", BLUE])
WIDTH, HEIGHT = 7.2, 4.5  # In inches: half a slide, with text that can be read from the back.

_STYLE: dict[Any, Any] = {
    "font.size": 12,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "text.parse_math": False,  # A column called "$ per $1000" is no formula.
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#b9b7b0",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 9),
    "axes.titlesize": 12,
    "figure.constrained_layout.wspace": 0.06,
    "grid.color": FAINT,
    "xtick.color": DIM,
    "ytick.color": DIM,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "lines.linewidth": 2.2,
    "svg.fonttype": "none",  # Words stay words, to be edited on a slide and drawn in any script.
    "svg.hashsalt": "mlp-tui",  # The same runs give the same bytes.
}
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global.


@contextmanager
def styled() -> Iterator[None]:
    """The user's own matplotlibrc plays no part."""
    with _ONE_AT_A_TIME, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # The viewer's fonts draw them.
        yield


def colour(number: int) -> str:
    """Ten strong ones, and then the same again, paler."""
    turn, place = divmod(number, len(_COLOURS))
    return to_hex(tinted(_COLOURS[place], 1 / (1 + turn)))


def tinted(hue: str, strength: float) -> tuple[float, float, float]:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(hue))
    return red, green, blue


def percent(share: float, _: object = None) -> str:
    """A tick's label. matplotlib also passes its position."""
    return f"{round(100 * share, 6):g}%"


def words(text: object, width: int = 28) -> str:
    """A user's text, fit for a label. Its middle is cut, since long names often differ only at the end."""
    whole = printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")  # XML forbids these two.
    if len(whole) <= width:
        return whole
    end = width // 3
    return shortened(whole, width - end) + whole[-end:]


def blank(title: str, width: float = WIDTH, height: float = HEIGHT) -> Figure:
    figure = Figure((width, height), layout="constrained")
    figure.suptitle(words(title, int(width * 7.5)), x=0.015, ha="left", fontsize=14, fontweight="bold")
    return figure


def chart(title: str, across: str, up: str, height: float = HEIGHT) -> Axes:
    axes = blank(title, height=height).add_subplot()
    axes.set(xlabel=across, ylabel=up)
    return axes


def write_in_cell(axes: Axes, x: float, y: float, text: str, size: int, on_dark: bool) -> None:
    hue = "white" if on_dark else INK
    axes.text(x, y, text, ha="center", va="center", color=hue, fontsize=size, in_layout=False)


def legend(axes: Axes, entries: Sequence[tuple[Artist, str]]) -> None:
    """Below the chart, where it hides nothing, in as many columns as fit. The figure grows to hold it."""
    figure = _figure_of(axes)
    (handles, labels) = zip(*entries, strict=True)
    columns = max(1, 72 // (max(map(len, labels)) + 7))
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, columnspacing=1.4)
    figure.set_figheight(figure.get_figheight() + 0.25 * ((len(labels) - 1) // columns))


def finished(drawn: Axes | Figure, name: str, caption: str) -> Illustration:
    """As SVG, with commas in its long numbers."""
    figure, file = _figure_of(drawn), io.BytesIO()
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        is_long = max(map(abs, axis.get_view_interval())) >= 10_000  # A year takes no comma.
        if is_long and type(axis.get_major_formatter()) is ScalarFormatter:
            axis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))
    figure.savefig(
        file, format="svg", dpi=150, metadata={"Date": None, "Creator": None, "Type": None, "Format": None}
    )
    return Illustration(name, caption, file.getvalue(), wide=figure.get_figwidth() > 1.4 * WIDTH)


def _figure_of(drawn: Axes | Figure) -> Figure:
    figure = drawn.get_figure(root=True)
    assert figure is not None
    return figure
