"""The shipped network: MNIST's training images and scripted marks, rounded so that its text compresses."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlp_engine.examples import Examples
from mlp_engine.network import Network
from mlp_engine.settings import Settings
from mlp_engine.training import Trainer
from mlp_tui.pictures.centring import SIDE
from mlp_tui.pictures.digits.judge import OTHER, READER_CLASSES
from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.rebuild.scripted import scripted_examples
from mlp_tui.runs.model import Model
from mlp_tui.runs.record import Record

SCRIPTED = 42_000
DECIMALS = 3
# A quarter of the examples are no digit. The file expects such marks to be this many times rarer.
RARER = 200

# Chosen on the last 10,000 of MNIST's training images, in runs of 30 epochs that did not learn them.
SETTINGS = Settings(
    hidden=(768, 384),
    activation="silu",
    optimizer="adam",
    rate=0.004,
    schedule="decay",
    l2=0.05,
    batch_size=256,
    epochs=300,
    augment=True,
)
# Distorting blurs a little, so the network ends with a gentle epoch of images as they are.
FINISH = replace(SETTINGS, rate=SETTINGS.rate / 50, epochs=1, augment=False)


def write_reader(path: Path) -> None:
    mnist, classes = load_dataset("mnist").train, len(READER_CLASSES)
    pixels, labels = scripted_examples(mnist.inputs, mnist.labels, SCRIPTED, SETTINGS.seed)
    examples = Examples(np.vstack([mnist.inputs, pixels]), np.concatenate([mnist.labels, labels]), classes)
    network = Network.create(SIDE * SIDE, classes, SETTINGS)
    for settings in (SETTINGS, FINISH):
        Trainer(network, settings, examples, image_shape=(SIDE, SIDE), digits=True).run()
    biases = network.matrix(len(SETTINGS.hidden))[-1]
    biases[OTHER:] -= math.log(RARER)
    network.parameters[:] = network.parameters.round(DECIMALS) + 0.0  # Adding zero turns -0 into 0.
    record = Record(command="make reader", data="mnist")
    Model((network,), Pixels((SIDE, SIDE)), Classes(READER_CLASSES), record).save(path, digits=DECIMALS + 2)
