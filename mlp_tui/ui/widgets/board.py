"""Laying panels out from the room there is, since a picture's size comes in whole steps."""

from collections.abc import Callable, Iterable

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

Places = dict[Widget, Region]


class Board(Widget):
    """Shows the children that `plan` gives a place, the later ones on top."""

    def __init__(self, plan: Callable[[Region], Places], children: Iterable[Widget]) -> None:
        super().__init__(*children)
        self._planned = _Planned(plan)

    @property
    def layout(self) -> Layout:
        return self._planned

    def rearrange(self) -> None:
        self._clear_arrangement_cache()  # Textual keeps it until the size or the children change.
        self.refresh(layout=True)


class _Planned(Layout):
    def __init__(self, plan: Callable[[Region], Places]) -> None:
        self._plan = plan

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        places = self._plan(size.region).items()
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, widget, order)
            for order, (widget, region) in enumerate(places)
            if region.width > 0 and region.height > 0 and widget in children
        ]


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
