"""Above the learners: the problems to choose from, and a sentence on what is shown."""

from pathlib import Path

from mlp_tui.problem.plane import Plane
from mlp_tui.readers.names import CURVES, SHIPPED_GATES
from mlp_tui.ui.paint.lines import Line, chips, cut, linked, spread, width_of
from mlp_tui.ui.state.playground import OWN_POINTS, Playground
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.status import recipe_and_changes

_RIVALS = (
    "A perceptron is one neuron, and can only draw a straight line. A hidden layer lets the network bend it."
)
_RIVALS_ON_A_CURVE = "One neuron can only draw a straight line. Each neuron of a hidden layer adds a bend."


class Heading(Canvas):
    def __init__(self, playground: Playground) -> None:
        super().__init__()
        self._playground = playground
        self.sentence = ""  # The view's own, in place of the usual one.
        self.compares = False  # Whether the perceptron stands beside the network.

    def rows_in(self, height: int) -> int:
        """How many it takes of a view that is so high."""
        if height >= 32 and self.compares and not self.sentence:
            return 3
        return 2 if height >= 20 else 1

    def draw(self, width: int, height: int) -> list[Line]:
        playground, dataset = self._playground, self._playground.dataset
        is_curve = playground.problem in CURVES or bool(dataset and not dataset.classes)
        sentence: Line = [(f" {self.sentence or self._usual_sentence(is_curve)}", "text")]
        if snapshot := playground.subject and playground.subject.snapshot:
            recipe: Line = [(" recipe ", "dim"), *recipe_and_changes(snapshot), (" ", "text")]
            differs = snapshot.run.changes or snapshot.run.changed_by_hand
            if differs and not self.sentence and width_of(sentence + recipe) >= width:
                sentence = recipe
            else:
                sentence = spread(sentence, recipe, width)
        rivals: Line = [(f" {_RIVALS_ON_A_CURVE if is_curve else _RIVALS}", "dim")]
        return [self._problems(width), sentence, rivals if width_of(rivals) < width else []]

    def _usual_sentence(self, is_curve: bool) -> str:
        playground = self._playground
        if playground.awaits_points:
            return "Here both learn points that you put down yourself."
        name = "your points" if playground.problem == OWN_POINTS else _label(playground.problem)
        if is_curve:
            return f"Learning {name}: the orange curve is bent, step by step, towards the examples."
        is_gate = (
            playground.dataset.kind == "gate" if playground.dataset else playground.problem in SHIPPED_GATES
        )
        mark = "digit" if is_gate else "dot"
        return f"Learning {name}: colour shows the answer given, each {mark} the answer wanted."

    def _problems(self, width: int) -> Line:
        playground = self._playground
        names, aside = list(playground.problems), self._aside()

        def choose(index: int) -> None:
            playground.choose(playground.problems[names[index]])

        line = chips(
            list(map(_label, names)), names.index(playground.problem), choose, width - width_of(aside)
        )
        return spread(line, aside, width)

    def _aside(self) -> Line:
        playground, dataset = self._playground, self._playground.dataset
        pace: Line = [(f"pace {playground.pace.label} ", "dim")]
        if dataset and len(further := Plane.of(dataset, playground.flips).further):
            shown = " ".join(f"x{number}={value:g}" for number, value in enumerate(further[:3], 3))
            shown += " …" if len(further) > 3 else ""
        elif dataset and dataset.test is not dataset.train:
            shown = "held-out dots" if playground.flips % 2 else "training dots"
        else:
            return pace
        return linked([("z ", "bold accent"), (f"{shown} · ", "dim")], playground.flip) + pace


def _label(problem: str) -> str:
    return problem.upper() if problem in SHIPPED_GATES else cut(Path(problem).stem, 16)
