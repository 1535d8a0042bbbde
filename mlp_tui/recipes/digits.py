"""Recipes for images, chosen on a validation split of MNIST's training images."""

from mlp_engine.settings import Settings
from mlp_tui.data.dataset import Dataset


def fast(dataset: Dataset) -> Settings:
    return Settings(
        hidden=(256,), rate=0.3, schedule="decay", momentum=0.9, l2=2e-4, batch_size=128, epochs=8
    )


def accurate(dataset: Dataset) -> Settings:
    return Settings(
        hidden=(512, 256),
        rate=0.1,
        schedule="decay",
        momentum=0.9,
        l2=3e-5,
        batch_size=128,
        epochs=150,
        augment=dataset.image_shape is not None,
    )
