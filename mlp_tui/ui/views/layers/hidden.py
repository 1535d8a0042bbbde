"""Hidden space: the examples as each layer sees them, pulled apart as the network learns."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.views.layers.base import LayersView
from mlp_tui.ui.views.layers.clouds import Cloud, Clouds, layer_name, mesh_for
from mlp_tui.ui.views.layers.strip import LayerStrip
from mlp_tui.ui.widgets.board import Places, columns

if TYPE_CHECKING:
    from mlp_tui.insight.hidden_space import Projector, Space


class HiddenSpace(LayersView):
    NAME, KEY = "hidden", "u"
    ABOUT = "Hidden space: the examples as a layer sees them, untangled as it learns"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up", "down", "layer", "layer", "Choose the layer"),
        key(
            "tab", "swap_projection", "projection", "Project so as to part the classes, or to keep distances"
        ),
    ]

    def __init__(self, bench: Bench) -> None:
        self.strip, self.cloud = LayerStrip(self._choose), Cloud()
        super().__init__(bench, self.strip, self.cloud)
        self._projector: Projector | None = None
        self._depth = self._chosen = 0  # How many hidden layers there are, and the chosen one. 0: the inputs.
        self._fit = True  # Whether the projection knows the labels.
        self._all_due = True  # Whether the next measurement is of every layer, for the strip.

    def begin(self, first: Snapshot) -> None:
        from mlp_tui.insight.hidden_space import Projector

        network = first.frame.network
        self._projector = Projector(first.dataset, network, mesh_for(first.dataset))
        self._all_due = True
        if len(network.layers) - 1 != self._depth:
            self._depth = self._chosen = len(network.layers) - 1

    def measure(self, snapshot: Snapshot, slow_too: bool) -> None:
        """The small pictures follow at the slow rate."""
        if (projector := self._projector) is None:
            return
        self._all_due = everything = self._all_due or slow_too
        layers = range(self._depth + 1) if everything else [self._chosen]
        work = partial(projector.spaces, snapshot.frame.network, layers, self._fit)
        self.measuring.ask(work, partial(self._show, projector, snapshot, everything))

    def sentence(self) -> Line:
        clouds = self.cloud.clouds
        if clouds is None or (space := clouds.spaces.get(self._chosen)) is None:
            return []
        if not self._depth:
            return [("With no hidden layer, the output must make do with the inputs as they are.", "text")]
        if not self._chosen:
            return [("The examples as they come, before any layer has moved them.", "text")]
        goal = "apart" if clouds.target.names else "into order"
        name = layer_name(space.layer)
        return [
            ("Each mark is an example as ", "text"),
            (name, "bold accent"),
            (f" sees it. Learning pulls them {goal}.", "text"),
        ]

    def place_body(self, area: Region) -> Places:
        strip, cloud = columns(area, max(22, area.width // 4) if self._depth else 0, 1.0)
        return {self.strip: strip, self.cloud: cloud}

    def may_layer(self) -> bool:
        return self._depth > 0

    def action_layer(self, step: int) -> None:
        self._choose((self._chosen + step) % (self._depth + 1))

    def may_swap_projection(self) -> bool:
        snapshot, projector = self.state.snapshot, self._projector
        return bool(
            snapshot and projector and projector.can_fit and max(snapshot.frame.network.sizes[:-1]) > 2
        )

    def action_swap_projection(self) -> None:
        self._fit = not self._fit
        self._choose(self._chosen)

    def _choose(self, layer: int) -> None:
        self._chosen = self.cloud.chosen = self.strip.chosen = layer
        self.state.changed()
        if snapshot := self.state.snapshot:
            self.measure(snapshot, slow_too=True)

    def _show(
        self, projector: Projector, snapshot: Snapshot, everything: bool, spaces: dict[int, Space]
    ) -> None:
        if projector is not self._projector:
            return
        clouds = Clouds(snapshot.dataset, snapshot.frame.network, projector.shown.labels, spaces)
        self.cloud.clouds, self.cloud.chosen = clouds, self._chosen
        self.cloud.refresh()
        if everything:
            self._all_due, self.strip.clouds, self.strip.chosen = False, clouds, self._chosen
            self.strip.refresh()
            self.header.refresh()
