"""Which of a table's columns mattered: shuffle one among the test rows, and see the answers worsen."""

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.dataset import Part
from mlp_tui.problem.extras import expand
from mlp_tui.problem.inputs import Columns
from mlp_tui.runs.model import Model

FEWEST_ROWS, MOST_ROWS = 200, 4000
ENOUGH_ROWS = 800  # A smaller test set is repeated, and shuffled anew each time.
USUAL_WORK, MOST_WORK = 1e10, 1e12  # In multiplications.
_SEED = 0


def importance(model: Model, test: Part) -> dict[str, float] | None:
    """The rise in log loss or RMSE for each column, the largest first. None if there are too many columns."""
    if not isinstance(model.inputs, Columns) or not len(test):
        return None
    places, width = model.inputs.encoding.places, model.inputs.encoding.width
    work_for_a_row = len(places) * len(model.networks) * model.network.parameter_count
    if work_for_a_row * FEWEST_ROWS > MOST_WORK:
        return None
    count = min(
        max(int(USUAL_WORK / work_for_a_row), FEWEST_ROWS), max(ENOUGH_ROWS, min(len(test), MOST_ROWS))
    )
    generator = np.random.default_rng(_SEED)
    rows = np.resize(
        generator.permutation(len(test)), count if count < len(test) else count - count % len(test)
    )
    inputs = test.inputs[rows, :width]
    labels = test.labels[rows]
    donors = generator.permutation(len(rows))

    def error(encoded: NDArray[np.float32]) -> float:
        return model.target.error(labels, model.outputs(expand(encoded, model.inputs.extras)))

    usual, rises = error(inputs), {}
    for name, place in places.items():
        own = inputs[:, place]
        inputs[:, place] = own[donors]
        rises[name] = error(inputs) - usual
        inputs[:, place] = own
    return dict(sorted(rises.items(), key=lambda pair: -pair[1]))
