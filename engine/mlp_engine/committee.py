"""Several networks that answer as one, with the mean of their outputs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlp_engine import threads
from mlp_engine.compiled import entry_point, kernel
from mlp_engine.errors import MlpError
from mlp_engine.examples import empty_source, unlabelled
from mlp_engine.layout import Floats, Indices, Results, Source, padded
from mlp_engine.network import Network
from mlp_engine.runner import THREAD_SWEEP
from mlp_engine.simd.layers import layer_at
from mlp_engine.stages import judge
from mlp_engine.tally import mean_score

MOST_CELLS = 2**22  # Of the members' outputs that are held at once.


class Committee:
    """It follows the networks as they change. With one network, it answers exactly as that does."""

    def __init__(self, networks: Sequence[Network]) -> None:
        if len({(network.inputs, network.layers, network.parameters.dtype) for network in networks}) != 1:
            raise MlpError("An ensemble needs one or more networks, all with the same layers.")
        self.networks = tuple(networks)

    def predict(self, inputs: ArrayLike) -> Floats:
        return self.answer(inputs)[1]

    def answer(self, inputs: ArrayLike, classes: int | None = None) -> tuple[Indices, Floats]:
        """The class chosen for each row, and the mean outputs that it was chosen from."""
        first = self.networks[0]
        if len(self.networks) == 1:
            return first.answer(inputs, classes)
        source = unlabelled(inputs, first.shape, first.parameters.dtype, classes)
        rows = len(source.order)
        chunk = max(1, MOST_CELLS // (len(self.networks) * first.sizes[-1]))
        if rows <= chunk:
            return self._answer(source)
        parts = [
            self._answer(source._replace(order=source.order[at : at + chunk])) for at in range(0, rows, chunk)
        ]
        guesses, outputs = zip(*parts, strict=True)
        return np.concatenate(guesses), np.concatenate(outputs)

    def score(
        self, answers: Floats, source: Source, cross_entropy: bool, classes: bool
    ) -> tuple[float, float]:
        """The loss and the accuracy of the mean of `answers`, a matrix of outputs for each member."""
        return self._blend(answers, source, cross_entropy, classes)[1]

    def _answer(self, source: Source) -> tuple[Indices, Floats]:
        if self.networks[0].parameter_count * len(source.order) < THREAD_SWEEP // len(self.networks) * 2:
            answers = [network.answer_source(source) for network in self.networks]
        else:
            answers = threads.map_jobs(lambda network: network.answer_source(source), self.networks)
        results, _ = self._blend(np.array([outputs for _, outputs in answers]), source, False, False)
        return results.guesses, results.outputs

    def _blend(
        self, answers: Floats, source: Source, cross_entropy: bool, classes: bool
    ) -> tuple[Results, tuple[float, float]]:
        _, rows, outputs = answers.shape
        results = Results(np.empty(rows, np.int32), np.empty(rows), np.empty((rows, outputs), answers.dtype))
        mean = np.zeros((1, padded(outputs)), answers.dtype)
        buffers = self.networks[0].table, answers, mean
        judge_mean = entry_point(
            _judge_mean, answers.dtype, *buffers, empty_source(answers.dtype), results, True, True
        )
        return results, judge_mean(*buffers, source, results, cross_entropy, classes)


@kernel
def _judge_mean(
    layers: NDArray[np.void],
    answers: Floats,
    mean: Floats,
    source: Source,
    results: Results,
    cross_entropy: bool,
    classes: bool,
) -> tuple[float, float]:
    members, rows, outputs = answers.shape
    head = layer_at(layers, len(layers) - 1)
    for row in range(rows):
        for output in range(outputs):
            whole = 0.0
            for member in range(members):
                whole += answers[member, row, output]
            mean[0, output] = whole / members
        judge(head, mean, source, results, cross_entropy, row)
    return mean_score(source, results, 0, rows if len(source.labels) else 0, classes)
