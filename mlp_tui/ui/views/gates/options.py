"""The options beside the network, which answers each change at once."""

from textual.geometry import Region

from mlp_tui.ui.state.dials import option_dials
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.form import FormView
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.views.gates.neurons import NeuronMaps
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.widgets.form import Form


class Tuning(GatesView, FormView[Playground]):
    NAME, KEY = "options", "o"
    ABOUT = "Options: layers, activation, rate and the rest, with the result beside them"

    def __init__(self, playground: Playground) -> None:
        self.form = Form("Options", lambda: option_dials(playground), playground.complain)
        self.network = Learner(playground)
        self.neurons = NeuronMaps()
        self.curve = Curves()
        super().__init__(playground, self.form, self.network, self.neurons, self.curve)

    def place_body(self, area: Region) -> Places:
        self.network.with_curve = self.zoomed is self.network
        scene = self.network.map.scene
        has_hidden = scene is not None and len(scene.networks[0].layers) > 1
        beside = area.width // 4 if has_hidden and area.width >= 116 else 0
        left, network, neurons = columns(
            area, min(area.width // 2, max(40, area.width * 3 // 10)), 1.0, beside
        )
        form, curve = rows(left, 1.0, 0 if area.height < 15 else min(14, area.height * 2 // 5))
        return {self.form: form, self.network: network, self.neurons: neurons, self.curve: curve}

    def update(self, slow_too: bool) -> None:
        self.network.show(self.state.session, slow_too)
        if slow_too:
            self.neurons.scene = self.network.map.scene
            self.curve.snapshot, self.curve.ghost = self.network.curve.snapshot, self.network.curve.ghost
        super().update(slow_too)
