"""A plane among all the weights that a network could have, chosen to show where its run goes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlp_engine.ensemble import Ensemble
from mlp_engine.network import Network
from mlp_tui.runs.run import Run

Array = NDArray[Any]
MOST_STOPS, FEWEST_STOPS, STOP_CELLS = 240, 12, 8_000_000  # On the way, and their weights in all.
REHEARSAL_WORK = 60_000_000_000  # Weights × examples: all of a usual run on MNIST.
REHEARSAL_EXAMPLES = 2_000_000
DISTORTED_EXAMPLES = 30_000
_WILDEST = 1e6  # A run whose weights pass this has diverged, and its way ends there.


def positions(network: Network) -> NDArray[np.intp]:
    """Where the weights and biases lie in `parameters`, which holds padding too."""
    every = np.arange(len(network.parameters), dtype=np.float64)
    matrices = [network.matrix(layer, every).ravel() for layer in range(len(network.layers))]
    return np.concatenate(matrices).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Way:
    """The weights at some moments of a run. Of an ensemble, the first member's."""

    seen: Array  # Examples, at each of them.
    weights: Array
    whole: bool  # False if the run is too long to repeat, and this is its beginning.


def rehearse(run: Run) -> Way:
    """Repeat the run on a trainer of its own. So nothing need be recorded while nobody is looking."""
    trainer = run.new_trainer()
    if isinstance(trainer, Ensemble):
        trainer = trainer.members[0]
    network, real = trainer.network, positions(trainer.network)
    most = DISTORTED_EXAMPLES if trainer.settings.augment else REHEARSAL_EXAMPLES
    end = min(trainer.settings.epochs * trainer.epoch_size, REHEARSAL_WORK // len(real), most)
    stops = max(FEWEST_STOPS, min(MOST_STOPS, STOP_CELLS // len(real)))
    seen, weights = [0], [network.parameters[real]]
    for goal in np.ceil(end * np.linspace(0, 1, stops) ** 3):  # The first steps are the longest.
        if trainer.status == "learning" and goal > trainer.seen:
            trainer.learn_until(int(goal))
            if not np.abs(network.parameters).max() < _WILDEST:
                break
            seen.append(trainer.seen)
            weights.append(network.parameters[real])
    return Way(np.array(seen), np.array(weights, np.float64), trainer.status != "learning")


@dataclass(frozen=True, eq=False)
class WeightPlane:
    origin: Array
    directions: Array  # Two rows of length 1, at right angles.
    share: float = 1.0  # Of the run's variance, the part along those.

    @classmethod
    def of(cls, way: Way) -> "WeightPlane":
        """The weights themselves, if there are two. Otherwise the principal plane through the run's end."""
        count = way.weights.shape[1]
        if count == 2:
            return cls(np.zeros(2), np.eye(2))
        moves = way.weights - way.weights[-1]
        variances, blends = np.linalg.eigh(moves @ moves.T)
        principal = [blends[:, -rank] @ moves for rank in (1, 2) if rank <= len(moves)]
        # A run that stood still or went straight leaves a direction open, and any weight will do for that.
        wanted = [each for each in principal if each @ each > 1e-12 * variances[-1]]
        directions = np.linalg.qr(np.array([*wanted, *np.eye(2, count, count - 2)][:2]).T)[0].T
        start = directions @ moves[0]
        directions = directions * np.where(start * (-1, 1) < 0, -1, 1)[:, None]  # Begin at the upper left.
        total = (moves**2).sum()
        return cls(way.weights[-1], directions, ((moves @ directions.T) ** 2).sum() / total if total else 1.0)

    @property
    def is_slice(self) -> bool:
        return len(self.origin) > 2

    def weights_at(self, place: ArrayLike) -> Array:
        return np.asarray(self.origin + np.asarray(place) @ self.directions)

    def shadow(self, weights: Array) -> tuple[Array, Array]:
        """The nearest place on the plane and its distance, for one set of weights or for rows of them."""
        with np.errstate(all="ignore"):
            moves = weights - self.origin
            places = moves @ self.directions.T
            return places, np.sqrt(np.maximum(0, (moves**2).sum(axis=-1) - (places**2).sum(axis=-1)))
