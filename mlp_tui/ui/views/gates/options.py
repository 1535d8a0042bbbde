"""The options beside the network, which answers each change at once."""

from textual.geometry import Region

from mlp_tui.ui.state.dials import option_dials
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.form import FormView
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.views.gates.neurons import NeuronMaps
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.widgets.form import Form


class Tuning(GatesView, FormView[Playground]):
    NAME, KEY, ABOUT = (
        "options",
        "o",
        "Options: layers, activation, rate and the rest, with the result beside them",
    )

    def __init__(self, playground: Playground) -> None:
        self.form = Form("Options", lambda: option_dials(playground), playground.complain)
        self.network, self.neurons, self.curve = Learner("Network"), NeuronMaps(), Curves()
        super().__init__(playground, self.form, self.network, self.neurons, self.curve)

    def place_columns(self, left: Region, right: Region) -> Places:
        small = left.height < 28
        self.network.with_curve = not small or self.zoomed is self.network
        form, below = rows(left, 1.0, 0 if left.height < 15 else left.height * 2 // 5 if small else 1.0)
        return {self.form: form, self.network: right, self.curve if small else self.neurons: below}

    def update(self, slow_too: bool) -> None:
        self.network.show(self.state.session, self.state.flips, slow_too)
        if slow_too:
            self.neurons.scene = self.network.map.scene
            self.curve.snapshot, self.curve.ghost = self.network.curve.snapshot, self.network.curve.ghost
        super().update(slow_too)
