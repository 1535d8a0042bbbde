"""Small seeded problems. Run as a module, prints the digests of some runs."""

import hashlib
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlp_engine.examples import Examples
from mlp_engine.network import Network
from mlp_engine.settings import Settings
from mlp_engine.training import Trainer

IMAGE = (13, 11)
RUNS = {
    "online": Settings((130, 7), "sigmoid", "sigmoid", loss="squared", rate=0.1, batch_size=1, epochs=2),
    "online with momentum": Settings((33,), "tanh", momentum=0.5, batch_size=1, epochs=2),
    "batches": Settings((200, 33), batch_size=37, epochs=2, schedule="adaptive", validation=0.2),
    "everything": Settings((260, 150), momentum=0.9, l2=1e-3, epochs=2, schedule="decay", augment=True),
    "adam": Settings((70, 33), "silu", optimizer="adam", dropout=0.2, l2=0.1, shrink=0.05, epochs=2),
}


def table(rows, features, classes, seed=0):
    """Dense numbers whose class a linear rule gives."""
    inputs = np.random.default_rng(seed).standard_normal((rows, features))
    rule = np.random.default_rng(features).standard_normal((features, classes))
    return Examples(inputs, (inputs @ rule).argmax(axis=1), classes)


def quantities(rows, features, seed=0):
    """Dense numbers, and a smooth function of them."""
    inputs = np.random.default_rng(seed).standard_normal((rows, features))
    return Examples(inputs, np.sin(inputs[:, 0]) + inputs[:, -1] / 2, None)


def weighted(examples):
    weights = np.random.default_rng(0).choice([0, 1, 2.5, 9], len(examples))
    weights[0] = 4
    return Examples(examples.inputs, examples.labels, examples.classes, weights)


def pictures(rows, pixels, classes):
    """Bytes that are mostly zero, with one blank row."""
    random = np.random.default_rng(0)
    inputs = random.integers(0, 256, (rows, pixels), np.uint8) * (random.random((rows, pixels)) < 0.12)
    inputs[rows // 2] = 0
    return Examples(inputs, random.integers(0, classes, rows), classes)


def trainer_for(examples, settings, dtype=np.float32, **others):
    network = Network.create(examples.inputs.shape[1], examples.classes, settings, dtype=dtype)
    return Trainer(network, settings, examples, **others)


def trained(examples, settings, **others):
    trainer = trainer_for(examples, settings, **others)
    trainer.run()
    return trainer


def dropout_masks(examples, settings):
    """For each layer, a row for each of the first epoch's examples. Read off one example at a time."""
    if not settings.dropout:
        return None
    trainer, masks = trainer_for(examples, replace(settings, batch_size=1, rate=1e-9), np.float64), []
    for _ in range(len(examples)):
        masks.append(trainer.trace().masks)
        trainer.advance(1)
    return [np.array(layer) for layer in zip(*masks, strict=True)]


def start(name):
    return trainer_for(pictures(301, IMAGE[0] * IMAGE[1], 10), RUNS[name], image_shape=IMAGE, digits=True)


def digest(trainer):
    """Of the weights and the answers at the end of the run."""
    trainer.run()
    answers = trainer.network.predict(pictures(50, trainer.network.inputs, 2).inputs)
    return hashlib.sha256(trainer.network.parameters.tobytes() + answers.tobytes()).hexdigest()


def last_loss(name):
    trainer = start(name)
    trainer.run()
    return trainer.kept.train.loss


def python(*arguments, **environment):
    """What another Python prints."""
    command, root = [sys.executable, *arguments], Path(__file__).parents[2]
    done = subprocess.run(
        command, env=os.environ | environment, cwd=root, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


if __name__ == "__main__":
    for run in RUNS:
        print(digest(start(run)))
