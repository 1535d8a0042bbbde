"""Recipes for images. `fast` and `accurate` were chosen on a validation split of MNIST's training images."""

import math
from dataclasses import replace

from mlp_engine.settings import Settings
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.inputs import Pixels


def fast(dataset: Dataset) -> Settings:
    return Settings(
        hidden=(256, 96),
        rate=0.2,
        schedule="decay",
        momentum=0.9,
        batch_size=128,
        epochs=3,
        augment=dataset.kind == "images",
    )


def accurate(dataset: Dataset) -> Settings:
    return replace(fast(dataset), hidden=(768, 384), rate=0.1, l2=5e-5, epochs=170)


def pictures(dataset: Dataset) -> Settings:
    """For a user's own images, from a handful up. The fewer they are, the oftener each is learned."""
    count = max(1, len(dataset.train))
    # Distorting brings in black from beyond the edge, which would stand out on any other ground.
    on_black = isinstance(dataset.inputs, Pixels) and dataset.inputs.preparation.ground == "dark"
    examples = max(60_000, 4000 * math.sqrt(count))
    batches = max(1, count // (32 if count < 2000 else 128))
    return Settings(
        hidden=(256, 96),
        activation="silu",
        optimizer="adam",
        rate=0.004,
        schedule="decay",
        l2=0.05,
        dropout=0.0 if on_black else 0.2,
        batch_size=math.ceil(count / batches),  # A last batch of one or two would jolt the weights.
        epochs=max(5, min(round(examples / count), 1500 if on_black else 40)),
        augment=on_black,
    )
