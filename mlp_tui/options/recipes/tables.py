"""Recipes for tables: one that suits any, and the published networks of two other projects."""

from dataclasses import replace

from mlp_engine.settings import Settings
from mlp_tui.problem.dataset import Dataset

MEMBERS = 8
_MANY_ROWS = 100_000  # From here, two large networks learn more than eight small ones in the same time.
_FEWEST_TO_VALIDATE = 40  # Below this, an eighth of the rows could not tell one epoch from another.
_EXAMPLES_TO_SEE = 13_000_000


def table(dataset: Dataset) -> Settings:
    """Eight small networks, each validated on another eighth of the rows and kept at its best epoch."""
    rows = len(dataset.train)
    settings = _for_classes(rows) if dataset.classes else _for_a_quantity(rows)
    if rows >= _MANY_ROWS:
        return _for_many_rows(settings, rows)
    if rows < max(_FEWEST_TO_VALIDATE, 3 * len(dataset.classes)):
        return settings
    return replace(settings, validation=1 / MEMBERS, patience=settings.epochs // 2)


_ENSEMBLE = Settings(
    init="lecun", head_init="small", optimizer="adam", beta2=0.95, schedule="decay", members=MEMBERS
)


def _for_classes(rows: int) -> Settings:
    """Decay and shrinking act at every update, so more rows get less of them, and as much in an epoch."""
    return replace(
        _ENSEMBLE,
        hidden=(128, 128, 64),
        activation="silu",
        rate=0.02,
        dropout=0.1,
        l2=_rounded(min(1, 700 / rows)),
        shrink=_rounded(min(0.025, 35 / rows)),
        batch_size=min(64, max(8, rows // 6)),
        epochs=min(150, max(20, round(2500 / rows**0.5))),
    )


def _for_a_quantity(rows: int) -> Settings:
    return replace(
        _ENSEMBLE,
        hidden=(128, 128),
        activation="relu",
        rate=0.008,
        dropout=0.03,
        l2=_rounded(min(0.3, 2500 / rows)),
        shrink=_rounded(min(0.025, 250 / rows)),
        batch_size=min(128, max(8, rows // 6)),
        epochs=min(150, max(20, round(4500 / rows**0.5))),
    )


def _for_many_rows(settings: Settings, rows: int) -> Settings:
    epochs = max(3, min(40, _EXAMPLES_TO_SEE // rows))
    return replace(
        settings,
        hidden=(256, 256, 128),
        members=2,
        rate=0.004,
        dropout=0.0,
        l2=0.02,
        shrink=0.0,
        batch_size=256,
        epochs=epochs,
        validation=0.02,
        patience=epochs // 2,
    )


def ramp_bins(dataset: Dataset) -> int:
    """Into how many quantiles each number is cut. Far more ramps than rows would only be noise."""
    rows = len(dataset.train)
    bins = min(24, max(4, round(rows**0.5 / 4))) if dataset.classes else 32
    numbers = sum(column.role == "number" for column in dataset.columns)
    return min(bins, 2 * rows // max(1, numbers))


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
