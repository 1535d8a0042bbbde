"""Everything that decides a run, apart from its data. Imports neither numpy nor numba."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from mlp_engine.errors import MlpError

ACTIVATIONS = ("step", "sigmoid", "tanh", "linear", "relu", "silu")
HEADS = (*ACTIVATIONS, "softmax")
LOSSES = ("squared", "cross-entropy")
OPTIMIZERS = ("sgd", "adam")
SCHEDULES = ("constant", "decay", "adaptive")
INITS = ("auto", "uniform", "he", "glorot", "lecun", "small", "zeros", "ones")

MAX_LAYERS = 64
MAX_LAYER_SIZE = 100_000
MAX_PARAMETERS = 50_000_000
MAX_EPOCHS = 1_000_000
MAX_MEMBERS = 256
USUAL_BETA1 = 0.9


@dataclass(frozen=True)
class Settings:
    hidden: tuple[int, ...] = (64, 32)
    activation: str = "relu"
    head: str = "softmax"  # The output layer's activation.
    init: str = "auto"  # He for ReLU and SiLU layers, Glorot for the others.
    head_init: str = "auto"
    loss: str = "cross-entropy"
    rate: float = 0.01
    schedule: str = "constant"
    momentum: float = 0.0
    l2: float = 0.0
    batch_size: int = 32
    epochs: int = 10
    seed: int = 1
    shuffle: bool = True
    validation: float = 0.0  # Share of the training examples held back to steer the run.
    patience: int | None = None  # Epochs without a better validation loss before stopping.
    goal: float | None = None  # Training error at which the problem counts as learned.
    augment: bool = False
    stop_after: int | None = None  # Examples. Cuts the run short without changing its schedule.
    optimizer: str = "sgd"
    beta2: float = 0.999  # How slowly Adam forgets the size of earlier gradients.
    dropout: float = 0.0  # Share of the hidden neurons left out for each example that is learned.
    shrink: float = 0.0  # Each update takes rate × shrink off the size of each input's weights.
    members: int = 1  # Networks in the ensemble.

    def __post_init__(self) -> None:
        _choice("activation", self.activation, ACTIVATIONS)
        _choice("head", self.head, HEADS)
        _choice("init", self.init, INITS)
        _choice("init", self.head_init, INITS)
        _choice("loss", self.loss, LOSSES)
        _choice("schedule", self.schedule, SCHEDULES)
        _choice("optimizer", self.optimizer, OPTIMIZERS)
        _whole("members", self.members, 1, MAX_MEMBERS)
        _whole("the number of hidden layers", len(self.hidden), 0, MAX_LAYERS - 1)
        for size in self.hidden:
            _whole("a hidden layer's size", size, 1, MAX_LAYER_SIZE)
        _whole("batch size", self.batch_size, 1)
        _whole("epochs", self.epochs, 0, MAX_EPOCHS)
        _whole("seed", self.seed, 0)
        if self.patience is not None:
            _whole("patience", self.patience, 1)
        if self.stop_after is not None:
            _whole("the number of examples to stop after", self.stop_after, 0)
        _number("rate", self.rate)
        _number("l2", self.l2)
        _number("momentum", self.momentum, below=1)
        _number("beta2", self.beta2, below=1)
        _number("dropout", self.dropout, below=1)
        _number("shrink", self.shrink)
        _number("validation", self.validation, below=1)
        if self.rate == 0:
            raise MlpError("With a rate of 0 nothing is learned. Try 0.1.")
        if self.loss == "cross-entropy" and self.head not in ("sigmoid", "softmax"):
            raise MlpError(f"Cross-entropy needs a sigmoid or softmax output, not {self.head}.")
        if self.patience is not None and not self.validation:
            raise MlpError("Patience watches the validation loss, so validation must be above 0.")

    @property
    def beta1(self) -> float:
        """How slowly Adam forgets the direction of earlier gradients."""
        return self.momentum or USUAL_BETA1


def _choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise MlpError(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")


def _whole(name: str, value: object, low: int, high: float = math.inf) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        span = f"from {low} to {high:,}" if high < math.inf else f"of {low} or more"
        raise MlpError(f"{name.capitalize()} must be a whole number {span}, not {value!r}.")


def _number(name: str, value: object, below: float = math.inf) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < below):
        span = f"from 0 to below {below}" if below < math.inf else "that is finite and not negative"
        raise MlpError(f"{name.capitalize()} must be a number {span}, not {value!r}.")
