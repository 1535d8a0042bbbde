"""Runs that no other library's `fit` matches: a tiny problem, and an ensemble on more and more cores."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.race import seconds_for
from benchmarks.report import duration

Row = tuple[str, ...]
REPEATS = 5


def xor(_: Path) -> Iterator[Row]:
    """All of `mlp_tui.train`, against JAX's updates alone and against the same work in JAX."""
    import mlp_tui

    ours = partial(mlp_tui.train, "xor")
    epochs = len(ours().report["history"]) - 1
    own, bare, whole = _medians([ours, _jax_xor(epochs, False), _jax_xor(epochs, True)])
    yield f"XOR, {epochs:,} epochs", "mlp-tui", "JAX", "Our time over JAX's", "Target"
    for name, seconds, target in (
        ("makes only the updates", bare, 10),
        ("also shuffles and scores", whole, 1),
    ):
        missed = " (missed)" if own > target * seconds else ""
        yield (
            f"JAX {name}",
            duration(own),
            duration(seconds),
            f"**{own / seconds:.2f}x**{missed}",
            f"{target}x",
        )


def cores(_: Path) -> Iterator[Row]:
    """Eight members like those of the recipe `table`, with a test score in every epoch."""
    from mlp_engine import threads
    from mlp_engine.ensemble import create_members, start_training
    from mlp_engine.examples import Examples
    from mlp_engine.settings import Settings

    rule = {"optimizer": "adam", "rate": 0.008, "dropout": 0.1, "l2": 0.1, "shrink": 0.02, "batch_size": 128}
    settings = Settings((128, 128), "silu", epochs=20, validation=1 / 8, patience=20, members=8, **rule)
    inputs = np.random.default_rng(0).standard_normal((5000, 200), np.float32)
    train, test = (Examples(rows, rows[:, :3].argmax(axis=1), 3) for rows in np.split(inputs, [4000]))

    def learn(count: int) -> None:
        with threads.limit(count):
            start_training(create_members(200, 3, settings), settings, train, test).run()

    counts = [count for count in (1, 2, 4, 8) if count <= threads.available()]
    times = _medians([partial(learn, count) for count in counts])
    yield "Cores", "Eight networks of 200-128-128-3, 20 epochs of 3,500 rows", "Against one core"
    for count, seconds in zip(counts, times, strict=True):
        missed = " (missed)" if count == 2 and times[0] < 1.8 * seconds else ""
        yield str(count), duration(seconds), f"**{times[0] / seconds:.2f}x**{missed}"


def _medians(calls: list[Callable[[], object]]) -> list[float]:
    for call in calls:  # The warm-up.
        call()
    rounds = [[seconds_for(call) for call in calls] for _ in range(REPEATS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def _jax_xor(epochs: int, whole: bool) -> Callable[[], object]:
    """2-3-1 sigmoid neurons learning online, as one scan. If `whole`, each epoch is shuffled and scored."""
    import jax
    import jax.numpy as jnp

    inputs, targets = jnp.array([[1.0, 1], [0, 1], [1, 0], [0, 0]]), jnp.array([[0.0], [1], [1], [0]])

    def error(parameters: Any, a: Any, y: Any) -> Any:
        for weights, biases in parameters:
            a = jax.nn.sigmoid(a @ weights + biases)
        return ((a - y) ** 2).sum() / 2

    def update(parameters: Any, row: Any) -> tuple[Any, None]:
        slopes = jax.grad(error)(parameters, inputs[row], targets[row])
        return jax.tree.map(lambda weight, slope: weight - 0.5 * slope, parameters, slopes), None

    def epoch(parameters: Any, order: Any) -> tuple[Any, Any]:
        parameters, _ = jax.lax.scan(update, parameters, order)
        return parameters, error(parameters, inputs, targets)

    @jax.jit
    def run(parameters: Any, key: Any) -> Any:
        orders = jnp.tile(jnp.arange(4), (epochs, 1))
        if whole:
            return jax.lax.scan(epoch, parameters, jax.random.permutation(key, orders, 1, independent=True))
        return jax.lax.scan(update, parameters, orders.ravel())

    draw = partial(np.random.default_rng(0).uniform, -0.6, 0.6)
    first = jax.device_put([(draw((before, size)), draw(size)) for before, size in ((2, 3), (3, 1))])
    key = jax.random.key(0)
    return lambda: jax.block_until_ready(run(first, key))
