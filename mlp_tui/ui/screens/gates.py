"""The Gates screen: problems small enough to see whole."""

from typing import ClassVar

from textual.binding import BindingType

from mlp_tui.ui.dialogs.files import pick_file
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.screens.base import FilesGiven
from mlp_tui.ui.screens.learning import PAUSING, LearningScreen
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.base import view_keys
from mlp_tui.ui.views.gates.by_hand import ByHand
from mlp_tui.ui.views.gates.fit import Fit
from mlp_tui.ui.views.gates.neurons import Neurons
from mlp_tui.ui.views.gates.options import Tuning
from mlp_tui.ui.views.gates.side_by_side import OwnPoints, SideBySide
from mlp_tui.ui.views.layers.health import Health
from mlp_tui.ui.views.layers.hidden import HiddenSpace
from mlp_tui.ui.views.network.view import LiveNetwork
from mlp_tui.ui.views.race.view import Racing
from mlp_tui.ui.views.stepper.quiz import Quiz
from mlp_tui.ui.views.stepper.view import Stepper
from mlp_tui.ui.views.surface.view import LossSurface


class GatesScreen(LearningScreen[Playground]):
    NAME = "gates"
    VIEWS = (
        SideBySide,
        Tuning,
        Stepper,
        LiveNetwork,
        Neurons,
        ByHand,
        OwnPoints,
        Fit,
        LossSurface,
        Racing,
        Health,
        HiddenSpace,
        Quiz,
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair(
            "left",
            "right",
            "problem",
            "problem",
            "Choose the problem: gates, shapes, curves, your own points",
        ),
        *PAUSING,
        key(
            "z",
            "flip",
            "flip",
            "Flip a gate's third input; on shapes and curves, mark the held-out points",
            footer=False,
        ),
        key(
            "f",
            "pick_file",
            "file",
            "Open a truth table, or a table with two numbers (or drop it here)",
            False,
        ),
        *view_keys(VIEWS),
    ]

    def on_mount(self) -> None:
        self.call_after_refresh(self.state.demonstrate)  # The first frame comes before numba loads.

    def action_problem(self, step: int) -> None:
        self.state.turn_problem(step)

    def may_flip(self) -> bool:
        dataset = self.state.dataset
        return dataset is not None and (dataset.test is not dataset.train or dataset.features > 2)

    def action_flip(self) -> None:
        self.state.flip()

    def action_pick_file(self) -> None:
        title = "A truth table, or a table with two numeric features"
        pick_file(self.app, title, lambda path: self.post_message(FilesGiven([path])))
