"""Which of a table's training rows are held back to steer a run."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.examples import Examples
from mlp_engine.folds import folds
from mlp_engine.settings import Settings
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.features import SQUASH_LIMIT, Number
from mlp_tui.problem.splits import validation_rows

_WILD = 0.999 * SQUASH_LIMIT  # The squash of a value some 70 scales from the median.


def held_back(dataset: Dataset, examples: Examples, settings: Settings) -> list[NDArray[Any]] | None:
    """For each member, rows chosen as the test rows were. None leaves the choice to the engine."""
    if not settings.validation or dataset.encoding is None:
        return None
    train, share, members = dataset.train, settings.validation, settings.members
    chosen: list[NDArray[Any]]
    if train.groups is None and train.times is None:
        chosen = folds(examples, share, settings.seed, members)
    else:
        chosen = validation_rows(train.labels, train.groups, train.times, share, members, settings.seed)
    # One mistyped row is answered ever more surely and wrongly, and would make an early epoch look best.
    numbers = [each for each in dataset.encoding.features if isinstance(each, Number) and each.squashed]
    places = np.array([dataset.encoding.places[number.name][0] for number in numbers], np.intp)
    tame: list[NDArray[Any]] = []
    for rows in chosen:
        furthest = np.abs(train.inputs[np.ix_(rows, places)]).max(axis=1, initial=0)
        kept = rows[furthest < _WILD]
        tame.append(kept if len(kept) >= 0.7 * len(rows) else rows)
    return tame
