"""Recipes for images, chosen on a validation split of MNIST's training images."""

from dataclasses import replace

from mlp_engine.settings import Settings
from mlp_tui.problem.dataset import Dataset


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
