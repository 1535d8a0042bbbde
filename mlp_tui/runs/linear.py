"""What a linear model scores on the same rows, to show whether the hidden layers earned anything."""

import numpy as np

from mlp_engine.examples import Examples
from mlp_engine.network import Network
from mlp_engine.settings import Settings
from mlp_engine.training import Trainer
from mlp_tui.problem.dataset import Dataset

MOST_ROWS = 50_000
STEPS, BATCH = 1500, 128


def linear_score(dataset: Dataset) -> float | None:
    """The test accuracy or RMSE of a network with no hidden layer: logistic regression, or least squares."""
    if dataset.encoding is None or not len(dataset.test):
        return None
    target, plain = dataset.target, dataset.encoding.plain_inputs
    train = dataset.limited(MOST_ROWS).train
    steps_in_an_epoch = -(-len(train) // BATCH)
    epochs = min(200, -(-STEPS // steps_in_an_epoch))
    settings = target.with_head(
        Settings(
            (),
            head_init="zeros",
            optimizer="adam",
            rate=0.03,
            schedule="decay",
            l2=0.01,
            batch_size=BATCH,
            epochs=epochs,
        )
    )
    network = Network.create(len(plain), len(target.names) or None, settings)
    examples = Examples(
        np.ascontiguousarray(train.inputs[:, plain]), *target.for_engine(train.labels), train.row_weights
    )
    Trainer(network, settings, examples).run()
    scores = target.scores(dataset.test.labels, network.predict(dataset.test.inputs[:, plain]))
    return float(scores["test_accuracy"] if target.names else scores["test_rmse"])
