"""Each library's fastest way to do a job. Each imports only itself, so that its memory can be measured."""

import itertools
import os
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.jobs import KERAS, Job

Array = NDArray[Any]
Predict = Callable[[Array], Array]
OURS = "mlp-tui"


def ours(job: Job, X: Array, y: Array) -> Predict:
    from mlp_tui import MLPClassifier

    classic = {"head": "sigmoid", "loss": "squared", "init": "uniform", "head_init": "uniform"}
    model = MLPClassifier(
        job.hidden,
        job.activation,
        optimizer="adam" if job.adam else "sgd",
        rate=job.rate,
        momentum=job.momentum,
        batch_size=job.batch,
        epochs=job.epochs,
        image_shape=(28, 28) if job.pixels else None,
        **(classic if job.classic else {}),
    )
    return model.fit(X, y).predict


def scikit_learn(job: Job, X: Array, y: Array) -> Predict:
    import sklearn
    from sklearn.neural_network import MLPClassifier

    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    model = MLPClassifier(
        job.hidden,
        job.activation,
        solver="adam" if job.adam else "sgd",
        alpha=0,
        batch_size=job.batch,
        learning_rate_init=job.rate,
        max_iter=job.epochs,
        momentum=job.momentum,
        nesterovs_momentum=False,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):  # It has not converged.
        return model.fit(X, y).predict


def mantissa(backend: str) -> Callable[[Job, Array, Array], Predict | None]:
    def fit(job: Job, X: Array, y: Array) -> Predict | None:
        from mantissa_mlp import MLP

        if job.momentum or job.adam:
            return None
        return (
            MLP(job.hidden, job.activation, backend=backend)
            .fit(X, y, job.epochs, job.batch, job.rate)
            .predict
        )

    return fit


def pytorch(job: Job, X: Array, y: Array) -> Predict:
    """Bare tensors and fused updates, without the cost of modules, a DataLoader or an optimiser."""
    import torch

    flat = [torch.from_numpy(array).requires_grad_() for array in _first_parameters(job, X, y)]
    velocities = [torch.zeros_like(tensor) for tensor in flat] if job.momentum else []
    if job.adam:
        means, squares = ([torch.zeros_like(tensor) for tensor in flat] for _ in range(2))
        updates = torch.zeros(())
        rule = {"lr": job.rate, "beta1": 0.9, "beta2": 0.999, "weight_decay": 0.0, "eps": 1e-8}
        rule |= {"amsgrad": False, "maximize": False}
    activate, layers = getattr(torch, f"{job.activation}_"), list(zip(flat[::2], flat[1::2], strict=True))

    def logits(a: Any) -> Any:
        for weights, biases in layers[:-1]:
            a = activate(torch.addmm(biases, a, weights))
        return torch.addmm(flat[-1], a, flat[-2])

    inputs, labels = torch.from_numpy(X), torch.from_numpy(y).long()
    torch.manual_seed(0)
    for _ in range(job.epochs):
        order = torch.randperm(len(X))
        for rows, wanted in zip(inputs[order].split(job.batch), labels[order].split(job.batch), strict=True):
            steps = torch.autograd.grad(torch.nn.functional.cross_entropy(logits(rows), wanted), flat)
            with torch.no_grad():
                if job.adam:
                    torch._fused_adam_(flat, steps, means, squares, [], [updates.add_(1)] * len(flat), **rule)
                    continue
                if job.momentum:
                    torch._foreach_mul_(velocities, job.momentum)
                    torch._foreach_add_(velocities, steps)
                torch._foreach_add_(flat, velocities or steps, alpha=-job.rate)
    for tensor in flat:
        tensor.requires_grad_(False)
    return lambda rows: logits(torch.from_numpy(rows)).numpy().argmax(axis=1)


def jax_scan(job: Job, X: Array, y: Array) -> Predict:
    import jax

    epoch, logits = _jitted(job)
    parameters = _first_parameters(job, X, y)
    state = parameters, [np.zeros_like(array) for array in parameters if job.momentum]
    inputs, labels, random = jax.device_put(X), jax.device_put(y), np.random.default_rng(0)
    for _ in range(job.epochs):
        state = epoch(state, inputs, labels, random.permutation(len(X)).astype(np.int32))
    trained = jax.block_until_ready(state[0])
    return lambda rows: np.asarray(logits(trained, rows)).argmax(axis=1)


@cache
def _jitted(job: Job) -> tuple[Any, Any]:
    """A whole epoch as one scan. It is compiled during the warm-up, and so never timed."""
    import jax

    def logits(parameters: Any, a: Any) -> Any:
        a = a.astype("float32") * (1 / 255) if job.pixels else a
        for weights, biases in zip(parameters[:-2:2], parameters[1::2], strict=False):
            a = getattr(jax.nn, job.activation)(a @ weights + biases)
        return a @ parameters[-2] + parameters[-1]

    def loss(parameters: Any, rows: Any, labels: Any) -> Any:
        z = logits(parameters, rows)
        targets = jax.nn.one_hot(labels, z.shape[-1])
        errors = (jax.nn.sigmoid(z) - targets) ** 2 / 2 if job.classic else -targets * jax.nn.log_softmax(z)
        return errors.sum(axis=-1).mean()

    def epoch(state: Any, inputs: Any, labels: Any, order: Any) -> Any:
        def step(state: Any, rows: Any) -> tuple[Any, None]:
            parameters, velocities = state
            steps = jax.grad(loss)(parameters, inputs[rows], labels[rows])
            if job.momentum:
                steps = velocities = [job.momentum * v + g for v, g in zip(velocities, steps, strict=True)]
            return ([p - job.rate * s for p, s in zip(parameters, steps, strict=True)], velocities), None

        whole = len(order) // job.batch * job.batch
        state, _ = jax.lax.scan(step, state, order[:whole].reshape(-1, job.batch), unroll=4)
        return step(state, order[whole:])[0] if whole < len(order) else state

    return jax.jit(epoch), jax.jit(logits)


def keras_on_jax(job: Job, X: Array, y: Array) -> Predict:
    model = _keras_model(job, X.shape[1], int(y.max()) + 1)
    model.set_weights(_first_parameters(job, X, y))
    model.fit(X, y, job.batch, job.epochs, verbose=0)
    return lambda rows: np.asarray(model(rows)).argmax(axis=1)


@cache
def _keras_model(job: Job, features: int, classes: int) -> Any:
    """Kept between fits, so that compiling falls in the warm-up."""
    os.environ["KERAS_BACKEND"] = "jax"
    import keras

    hidden = [keras.layers.Dense(size, job.activation) for size in job.hidden]
    model = keras.Sequential([keras.Input((features,)), *hidden, keras.layers.Dense(classes)])
    model.compile(
        keras.optimizers.SGD(job.rate), keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    )
    return model


def _first_parameters(job: Job, X: Array, y: Array) -> list[Array]:
    """Weights and biases in turn, spread as ours are."""
    random, parameters = np.random.default_rng(0), []
    for index, shape in enumerate(itertools.pairwise([X.shape[1], *job.hidden, int(y.max()) + 1])):
        if job.activation == "relu" and index < len(job.hidden):
            weights = random.standard_normal(shape, np.float32) * (2 / shape[0]) ** 0.5
        else:
            reach = (1 / shape[0] if job.classic else 6 / sum(shape)) ** 0.5
            weights = (2 * random.random(shape, np.float32) - 1) * reach
        parameters += [weights, np.zeros(shape[1], np.float32)]
    return parameters


LIBRARIES: dict[str, Callable[[Job, Array, Array], Predict | None]] = {
    OURS: ours,
    "scikit-learn": scikit_learn,
    "PyTorch": pytorch,
    "mantissa C": mantissa("mantissa"),
    "mantissa NumPy": mantissa("numpy"),
    "JAX": jax_scan,
    **dict.fromkeys(KERAS, keras_on_jax),
}
