"""Where the learner is in a walk through examples, and which neuron and weight they look at."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlp_engine.settings import Settings
from mlp_tui.readers.names import input_names
from mlp_tui.ui.session import Session

if TYPE_CHECKING:
    from mlp_engine.trace import Trace
    from mlp_tui.runs.run import Run

PHASES = ("forward", "loss", "deltas", "gradients", "update")
REMEMBERED_EXAMPLES = 50


def objection(settings: Settings) -> str | None:
    if settings.batch_size > 1 or settings.augment:
        return "The stepper follows one plain example at a time. Set the batch size to 1, without distortion."
    return None


@dataclass(frozen=True, eq=False)
class Spot:
    """One step of one example, with the selection."""

    trace: Trace
    phase: str
    layer: int
    neuron: int
    source: int  # The chosen weight's row: a neuron of the layer before or, last, the bias.
    input_names: list[str]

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


class Walk:
    """Stepping past an example's last step has the trainer learn it. Stepping back only looks back."""

    def __init__(self, session: Session, arrived: Callable[[], object]) -> None:
        assert session.snapshot
        self._worker, self._arrived = session.worker, arrived
        dataset, network = session.snapshot.run.dataset, session.snapshot.frame.network
        self._input_names = input_names(network.inputs, dataset.extra_inputs)
        self._sizes = network.sizes
        layers = range(len(network.layers))
        self.steps = [
            *(("forward", layer) for layer in layers),
            ("loss", layers[-1]),
            *((phase, layer) for phase in PHASES[2:] for layer in reversed(layers)),
        ]
        self.position = 0
        self.last: int | None = None  # The first example that the run will never reach.
        self._traces: dict[int, tuple[Trace, int, int]] = {}  # With the epoch and the place in it.
        self._asked = 0
        self._neurons, self._sources = [0] * len(layers), [0] * len(layers)
        self._ask(0)

    @property
    def example(self) -> int:
        return self.position // len(self.steps)

    @property
    def place(self) -> tuple[int, int] | None:
        found = self._traces.get(self.example)
        return found and found[1:]

    @property
    def spot(self) -> Spot | None:
        if (found := self._traces.get(self.example)) is None:
            return None
        phase, layer = self.steps[self.position % len(self.steps)]
        return Spot(found[0], phase, layer, self._neurons[layer], self._sources[layer], self._input_names)

    def step(self, by: int) -> None:
        earliest = max(0, self._asked - REMEMBERED_EXAMPLES + 1) * len(self.steps)
        self.position = max(earliest, self.position + by)
        if self.last is not None:
            self.position = min(self.position, self.last * len(self.steps))
        if self.example > self._asked:
            self._ask(self.example)

    def choose_neuron(self, by: int) -> None:
        layer = self.steps[self.position % len(self.steps)][1]
        self._neurons[layer] = (self._neurons[layer] + by) % self._sizes[layer + 1]

    def choose_weight(self, by: int) -> None:
        layer = self.steps[self.position % len(self.steps)][1]
        self._sources[layer] = (self._sources[layer] + by) % (self._sizes[layer] + 1)

    def _ask(self, example: int) -> None:
        def order(run: Run) -> None:
            if example:
                run.trainer.advance(1)
            if run.trainer.status == "learning":
                self._traces[example] = run.trace(), run.trainer.epoch, run.trainer.position
                self._traces.pop(example - REMEMBERED_EXAMPLES, None)
            elif self.last is None:
                self.last = example
            self._arrived()

        self._asked = example
        self._worker.send(order)
