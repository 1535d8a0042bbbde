"""The first layer's weights as pictures: what each hidden neuron looks for."""

from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region
from textual.reactive import reactive

from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.paint.pictures import picture, scaled_to_fit, signed_shares, to_levels
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.views.train.base import RunView
from mlp_tui.ui.views.train.watching import Charts
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.status import one_member
from mlp_tui.ui.widgets.tiles import Tiling

LEAST_TILES = 8


class WeightPictures(Canvas):
    snapshot: reactive[Snapshot | None] = reactive(None)
    page = reactive(0)

    def on_mouse_scroll_down(self) -> None:
        self.page += 1

    def on_mouse_scroll_up(self) -> None:
        self.page -= 1

    def draw(self, width: int, height: int) -> list[Line]:
        if self.snapshot is None or not isinstance(inputs := self.snapshot.dataset.inputs, Pixels):
            return []
        frame = self.snapshot.frame
        weights = frame.network.matrix(0)[:-1]
        tiling = Tiling.largest((28, 14, 12, 10), LEAST_TILES, width, height + 1)
        count, side = weights.shape[1], tiling.side
        first = self.page % -(-count // tiling.places) * tiling.places
        neurons = range(first, min(count, first + tiling.places))
        self.note = [*one_member(len(frame.networks)), (f" {first + 1}–{neurons.stop} of {count}", "dim")]
        self.legend = [("ink here: ", "dim"), ("+ excites ", "bold orange"), ("− holds back", "bold blue")]
        tiles = []
        for neuron in neurons:
            pixels = scaled_to_fit(weights[:, neuron].reshape(inputs.shape), side, side // 2)
            tiles.append([*picture(self.look, to_levels(signed_shares(pixels)), "signed"), []])
        return tiling.lines(tiles, width, height + 1)


class Weights(RunView):
    NAME, KEY, ABOUT = "weights", "w", "The first layer's weights as pictures"
    BINDINGS: ClassVar[list[BindingType]] = [*pair("left", "right", "page", "more", "More of the neurons")]

    def __init__(self, workshop: Workshop) -> None:
        self.pictures = WeightPictures("First-layer weights")
        self.charts = Charts()
        super().__init__(workshop, self.pictures, *self.charts.all)

    @classmethod
    def objection(cls, state: Workshop) -> str | None:
        snapshot = None if state.about_to_start else state.snapshot
        if snapshot and not isinstance(snapshot.dataset.inputs, Pixels):
            return "Only the weights of a network for images make pictures."
        return super().objection(state)

    def place_run(self, area: Region, snapshot: Snapshot) -> Places:
        # The curves get what two rows of large pictures leave, unless a third row would fit.
        pictures, charts = rows(area, 1.0, area.height - 31 if 39 <= area.height <= 45 else 0)
        error, second = columns(charts, 1.0, 1.0)
        return {self.pictures: pictures, self.charts.error: error, self.charts.second(snapshot): second}

    def show_run(self, session: Session, snapshot: Snapshot, slow_too: bool) -> None:
        if slow_too:
            self.pictures.snapshot = snapshot
            self.charts.show(session, snapshot)

    def action_page(self, step: int) -> None:
        self.pictures.page += step
