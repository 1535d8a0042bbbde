"""Where the learner is in a walk through examples, and which neuron and weight they look at."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from mlp_tui.options import Group
from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.state.session import Session

if TYPE_CHECKING:
    from mlp_engine.trace import Trace
    from mlp_tui.runs.run import Run

PHASES = ("forward", "loss", "deltas", "gradients", "update")
REMEMBERED_EXAMPLES = 50


class Visit(NamedTuple):
    trace: Trace
    epoch: int
    position: int
    on_a_copy: bool


@dataclass(frozen=True, eq=False)
class Spot:
    """One step of one example, with the selection."""

    trace: Trace
    phase: str
    layer: int
    neuron: int
    source: int  # The chosen weight's row: a neuron of the layer before or, last, the bias.
    input_names: Sequence[str]
    covered: bool = False  # In a quiz, until this step's results are asked for.

    @property
    def at_output(self) -> bool:
        return self.layer == len(self.trace.outputs) - 1

    def name(self, layer: int, neuron: int) -> str:
        """Layer -1 is the inputs."""
        sizes = self.trace.network.sizes
        if neuron == sizes[layer + 1]:
            return "bias"
        if layer < 0:
            return self.input_names[neuron]
        if layer == len(sizes) - 2:
            return f"o{neuron + 1}" if sizes[-1] > 1 else "out"
        return f"h{neuron + 1}" if len(sizes) == 3 else f"h{layer + 1}.{neuron + 1}"

    def short_name(self, layer: int, neuron: int, width: int) -> str:
        """Where "pixel 12,7" does not fit, its place says more than its start."""
        name = self.name(layer, neuron)
        return name.removeprefix("pixel ") if width < len("pixel 27,27") else name


class Walk:
    """Stepping past an example's last step has the trainer learn it. Stepping back only looks back.

    Once the run is over, the walk goes on with a copy of its network.
    """

    def __init__(self, session: Session, arrived: Callable[[], object]) -> None:
        assert session.snapshot
        self.session, self._arrived = session, arrived
        self._input_names = session.snapshot.dataset.inputs.names
        self._sizes = session.snapshot.frame.network.sizes
        layers = range(len(self._sizes) - 1)
        self.steps = [
            *(("forward", layer) for layer in layers),
            ("loss", layers[-1]),
            *((phase, layer) for phase in PHASES[2:] for layer in reversed(layers)),
        ]
        self.position = 0
        self.diverged = False
        self._visits: dict[int, Visit] = {}
        self._copy: Run | None = None  # Only the worker's thread touches it.
        self._asked = 0
        self._neurons = [0] * len(layers)
        self._sources = [0] * len(layers)
        self._ask(0)

    @property
    def example(self) -> int:
        return self.position // len(self.steps)

    @property
    def phase(self) -> str:
        return self.steps[self.position % len(self.steps)][0]

    @property
    def layer(self) -> int:
        return self.steps[self.position % len(self.steps)][1]

    @property
    def visit(self) -> Visit | None:
        return self._visits.get(self.example)

    @property
    def spot(self) -> Spot | None:
        if (visit := self.visit) is None:
            return None
        layer = self.layer
        return Spot(
            visit.trace, self.phase, layer, self._neurons[layer], self._sources[layer], self._input_names
        )

    def step(self, by: int) -> None:
        earliest = max(0, self._asked - REMEMBERED_EXAMPLES + 1) * len(self.steps)
        self.position = max(earliest, self.position + by)
        if self.example > self._asked:
            self._ask(self.example)

    def go_to(self, phase: str, layer: int | None = None) -> None:
        """Within this example."""
        places = [at for at, step in enumerate(self.steps) if step[0] == phase and layer in (None, step[1])]
        self.position = self.example * len(self.steps) + places[0]

    def choose(self, layer: int, neuron: int) -> None:
        """Layer -1 is the inputs. A neuron just before the layer in view stands for its weight."""
        if layer < 0 or (layer == self.layer - 1 and self.phase in ("gradients", "update")):
            layer, self._sources[layer + 1] = layer + 1, neuron
        else:
            self._neurons[layer] = neuron
        if layer != self.layer:
            self.go_to("deltas" if self.phase == "loss" else self.phase, layer)

    def choose_source(self, source: int) -> None:
        self._sources[self.layer] = source

    def turn_neuron(self, by: int) -> None:
        self._neurons[self.layer] = (self._neurons[self.layer] + by) % self._sizes[self.layer + 1]

    def turn_source(self, by: int) -> None:
        self._sources[self.layer] = (self._sources[self.layer] + by) % (self._sizes[self.layer] + 1)

    def _ask(self, example: int) -> None:
        def order(own: Run) -> None:
            run = self._copy or own
            over = run is own and self.session.stopped
            if example and not over:
                run.trainer.advance(1)
            self.diverged = run.trainer.status == "diverged"
            if not self.diverged:
                if over or run.trainer.status != "learning":
                    run = self._copy = _going_on(run)
                trainer = run.trainer
                trace = trainer.trace()
                if example == 0 and isinstance(run.dataset.inputs, Pixels):
                    # The corners of a picture are blank, so their weights learn nothing.
                    self._sources[0] = int(trace.inputs.argmax())
                self._visits[example] = Visit(trace, trainer.epoch, trainer.position, run is not own)
                self._visits.pop(example - REMEMBERED_EXAMPLES, None)
            self._arrived()

        self._asked = example
        self.session.worker.send(order)


def _going_on(run: Run) -> Run:
    """A new run that starts from this one's weights, and is never saved."""
    from mlp_tui.runs.run import Run

    model = run.model(run.trainer.frame())
    options = run.options.only(Group.LEARNING, Group.READING, Group.SPLITTING)
    epochs = max(1, run.trainer.settings.epochs)
    return Run(options.changed(recipe=run.recipe, epochs=epochs, limit=None), run.dataset, start=model)
