"""Recipes for tables: one that suits any, and the published networks of two other projects."""

from dataclasses import replace

from mlp_engine.settings import Settings
from mlp_tui.problem.dataset import Dataset

_SIZES = (  # From so many training rows: hidden layers, batch size, most epochs.
    (100_000, (256, 128, 64), 128, 60),
    (20_000, (128, 64), 64, 100),
    (6_000, (128, 64), 32, 100),
    (2_000, (64, 32), 32, 200),
    (100, (64, 32), 32, 400),
    (0, (64, 32), 8, 400),
)
_EXAMPLES_TO_SEE = 18_000_000
_FEWEST_TO_VALIDATE = 60  # Below this, a tenth of the rows could not tell one epoch from another.
_USUAL_SQUARED_LENGTH = 50


def table(dataset: Dataset) -> Settings:
    """Scaled to the table: more rows can fill a larger network, and need less L2 and fewer epochs."""
    rows = len(dataset.train)
    _, hidden, batch_size, most_epochs = next(size for size in _SIZES if rows >= size[0])
    epochs = max(5, min(most_epochs, _EXAMPLES_TO_SEE // rows))
    validates = rows >= max(_FEWEST_TO_VALIDATE, 3 * len(dataset.classes))
    return Settings(
        hidden=hidden,
        rate=_rate(dataset),
        schedule="decay",
        momentum=0.9,
        # Few features leave little room to overfit, and often need a finely bent boundary.
        l2=_rounded(min(0.02, 8 / rows * min(1, dataset.features / 12) ** 2)),
        batch_size=batch_size,
        epochs=epochs,
        validation=(0.05 if rows >= 100_000 else 0.1) if validates else 0.0,
        patience=max(5, epochs // 2) if validates else None,
    )


def ramp_bins(dataset: Dataset) -> int:
    """Into how many quantiles each number is cut."""
    return min(24, max(4, round(len(dataset.train) ** 0.5 / 4))) if dataset.classes else 32


def _rate(dataset: Dataset) -> float:
    """A step moves a neuron's sum by the squared length of the row, so long rows need short steps."""
    inputs = dataset.train.inputs
    sample = inputs[:: 1 + len(inputs) // 2000] / (255 if inputs.dtype == "uint8" else 1)
    squared_length = float((sample**2).sum()) / len(sample)
    return _rounded(0.04 / max(1.0, squared_length / _USUAL_SQUARED_LENGTH))


def _rounded(value: float) -> float:
    """Two digits, since people read and retype these."""
    return float(f"{value:.2g}")


def titanic(dataset: Dataset) -> Settings:
    """The network of Neural-Network-in-C, learning one example at a time."""
    head = "sigmoid" if len(dataset.classes) == 2 else "softmax"
    return Settings(hidden=(8, 4), head=head, head_init="lecun", rate=0.01, batch_size=1, epochs=100)


def xor_net(dataset: Dataset) -> Settings:
    """mantissa-mlp's smallest network that can learn XOR. Many seeds stall."""
    return Settings(hidden=(2,), activation="tanh", rate=0.3, batch_size=1, epochs=500, seed=0)


def tabular_mlp(dataset: Dataset) -> Settings:
    """mantissa-mlp's network for tables, under the protocol of its benchmark."""
    return Settings(hidden=(64, 32), rate=0.01, batch_size=32, epochs=5, seed=0)


def higgs_mlp(dataset: Dataset) -> Settings:
    """The same protocol, with mantissa-mlp's network for the Higgs challenge."""
    return replace(tabular_mlp(dataset), hidden=(300, 200, 100))
