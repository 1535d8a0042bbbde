"""SGD, momentum and Adam, let loose from one place on a surface. The engine's own trainer runs each."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mlp_engine.settings import Settings
from mlp_engine.training import Trainer
from mlp_tui.insight.surface import Surface
from mlp_tui.insight.weight_plane import Array

RULES = {"SGD": ("sgd", 0.0), "momentum": ("sgd", 0.9), "Adam": ("adam", 0.9)}  # Optimiser and momentum.
STEPS = 150
STRIDE = 0.025  # The share of the map that a first step should cover.
TRIAL_STEPS, MOST_TRIALS = 20, 10


@dataclass(frozen=True, eq=False)
class Descent:
    """Arrays have an entry for the start and one for each step, and end early if it diverges."""

    name: str
    rate: float
    places: Array  # Its shadow on the plane,
    distances: Array  # how far from the plane it really is,
    losses: Array  # and the loss there.


@np.errstate(all="ignore")  # At too high a rate, the weights overflow.
def descend(
    surface: Surface, name: str, start: Array, rate: float, steps: int = STEPS, confined: bool = False
) -> Descent:
    """Each step learns all the rows of the surface at once, so it follows the very loss that is drawn.

    One that is `confined` is put back on the plane after each step.
    """
    network = surface.network.copy()
    probe = surface.probe()
    (optimizer, momentum) = RULES[name]
    network.parameters[surface.positions] = surface.plane.weights_at(start)
    plain = Settings(head=surface.settings.head, loss=surface.settings.loss, epochs=steps, shuffle=False)
    rows = len(surface.examples)
    settings = replace(plain, optimizer=optimizer, momentum=momentum, rate=rate, batch_size=rows)
    trainer = Trainer(network, settings, surface.examples)
    stops = []
    while math.isfinite(loss := probe.loss(network.parameters)):
        place, distance = surface.plane.shadow(network.parameters[surface.positions])
        stops.append((*place, distance, loss))
        if trainer.status != "learning":
            break
        trainer.advance(rows)
        if confined:
            place, _ = surface.plane.shadow(network.parameters[surface.positions])
            network.parameters[surface.positions] = surface.plane.weights_at(place)
    table = np.array(stops).reshape(-1, 4)
    return Descent(name, rate, table[:, :2], table[:, 2], table[:, 3])


def usual_rates(surface: Surface) -> dict[str, float]:
    """Rates at which all three can be seen to move. SGD and momentum share one, at which SGD is steady."""
    with np.errstate(all="ignore"):
        slopes = np.hypot(*np.gradient(surface.losses, surface.up, surface.across))
    # The cliffs around a run that diverged say nothing of the ground where the three will be.
    near = surface.losses <= 10 * surface.loss_at(surface.usual_start)
    steep = float(np.quantile(np.nan_to_num(slopes[near], posinf=0), 0.75)) if near.any() else 0.0
    rate = _round(STRIDE * surface.span / steep) if steep > 1e-9 else 1.0
    for _ in range(MOST_TRIALS):  # Off the plane, the walls may be far steeper than on it.
        losses = descend(surface, "SGD", surface.usual_start, rate, TRIAL_STEPS).losses
        if len(losses) > TRIAL_STEPS and (np.diff(losses) <= 1e-6).all():
            break
        rate = _round(rate / 2.2)
    # Adam's first step moves every weight by its rate, however steep the ground.
    adam = _round(STRIDE * surface.span / math.sqrt(len(surface.positions)))
    return {"SGD": rate, "momentum": rate, "Adam": adam}


def _round(rate: float) -> float:
    return float(f"{rate:.0e}")
