"""Plain online learning, as it is taught."""

from mlp_engine.settings import Settings
from mlp_tui.problem.dataset import Dataset


def classic(dataset: Dataset) -> Settings:
    gate = dataset.kind == "gate"
    return Settings(
        hidden=(3,) if gate else (100,),
        activation="sigmoid",
        head="sigmoid",
        init="uniform",
        head_init="uniform",
        loss="squared",
        batch_size=1,
        rate=0.5 if gate else 0.1,
        epochs=10_000 if gate else 10,
        goal=0.001 if gate else None,
    )


def perceptron(dataset: Dataset) -> Settings:
    """One layer of step neurons. With the slope taken as 1, backpropagation is the perceptron rule."""
    small = dataset.kind in ("gate", "points")
    return Settings(
        hidden=(),
        head="step",
        head_init="ones" if small else "zeros",
        loss="squared",
        batch_size=1,
        rate=0.1,
        epochs=1000 if small else 10,
        shuffle=dataset.kind in ("images", "table"),  # Tables are often sorted by class.
        goal=0.0,
    )


def playground(dataset: Dataset) -> Settings:
    if dataset.kind == "curve":
        return Settings(
            hidden=(12,),
            activation="tanh",
            init="uniform",  # Random biases spread the neurons' bends along the curve.
            optimizer="adam",
            rate=0.02,
            schedule="decay",
            batch_size=1,
            epochs=300,
        )
    return Settings(
        hidden=(16, 16) if dataset.name == "spiral" else (6,),
        activation="tanh",
        head="sigmoid" if len(dataset.classes) == 2 else "softmax",
        batch_size=1,
        rate=0.02,
        epochs=500,
    )
