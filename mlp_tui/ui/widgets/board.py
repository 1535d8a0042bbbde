"""Laying panels out from the room there is, since a picture's size comes in whole steps."""

from collections.abc import Callable

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.strip import Strip
from textual.widget import Widget

from mlp_tui.ui.paint.look import look_of

Places = dict[Widget, Region]


class Board(Widget):
    """Shows the children that `place` gives a place, the later ones on top. The rest cost nothing."""

    def __init__(self, *children: Widget) -> None:
        super().__init__(*children)
        self.placed: Places = {}
        self._area = Region()
        self._planned = _Planned(self._remember_places)

    @property
    def layout(self) -> Layout:
        return self._planned

    def place(self, area: Region) -> Places:
        raise NotImplementedError

    def plan(self, area: Region) -> Places:
        """The places that count, should a base class want to overrule `place`."""
        return self.place(area)

    def resized(self) -> None:
        """It has been given a size. Textual may send no Resize to a widget that has just been mounted."""

    def rearrange(self) -> Places:
        """Ask for the places again, and lay the children out anew if they have changed."""
        places = self._visible(self.plan(self.outer_size.region))
        if places != self.placed:
            self._clear_arrangement_cache()  # Textual keeps it until the size or the children change.
            if self.is_attached:
                # Asked of the board, the request would reach the screen a frame or two late.
                self.screen.refresh(layout=True, repaint=False)
        return places

    def redraw(self) -> None:
        """Bring the places and all that is in them up to date."""
        for child in self.rearrange():
            if isinstance(child, Board):
                child.redraw()
            else:
                child.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        return blank(self, crop)

    def _remember_places(self, area: Region) -> Places:
        if area != self._area:
            self._area = area
            self.call_after_refresh(self.resized)
        self.placed = self._visible(self.plan(area))
        return self.placed

    def _visible(self, places: Places) -> Places:
        return {
            widget: region
            for widget, region in places.items()
            if region.width > 0 and region.height > 0 and widget in self.children
        }


class _Planned(Layout):
    def __init__(self, plan: Callable[[Region], Places]) -> None:
        self._plan = plan

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, widget, order)
            for order, (widget, region) in enumerate(self._plan(size.region).items())
        ]


def blank(widget: Widget, crop: Region) -> list[Strip]:
    """A plain background, at a fraction of the cost of a styled one."""
    strip = Strip.blank(crop.width, look_of(widget.app).style("text"))
    for line_filter in widget.app.get_line_filters():
        strip = strip.apply_filter(line_filter, look_of(widget.app).colours["paper"])
    return [strip] * crop.height


def columns(area: Region, *sizes: float) -> list[Region]:
    """Cut from left to right. An int is that many cells; floats share what is left."""
    return [Region(area.x + start, area.y, size, area.height) for start, size in _cuts(area.width, sizes)]


def rows(area: Region, *sizes: float) -> list[Region]:
    """As `columns`, from top to bottom."""
    return [Region(area.x, area.y + start, area.width, size) for start, size in _cuts(area.height, sizes)]


def _cuts(length: int, sizes: tuple[float, ...]) -> list[tuple[int, int]]:
    spare = max(0, length - sum(size for size in sizes if isinstance(size, int)))
    shares = sum(size for size in sizes if not isinstance(size, int))
    cuts, start, exact = [], 0, 0.0
    for size in sizes:
        exact += size if isinstance(size, int) else spare * size / shares
        end = max(start, min(length, int(exact + 0.5)))
        cuts.append((start, end - start))
        start = end
    return cuts
