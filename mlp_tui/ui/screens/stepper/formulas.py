"""Each step's formula, with the numbers in it. Every result shown is the engine's, read from the trace."""

from collections.abc import Sequence

from mlp_tui.ui.lines import Line, window
from mlp_tui.ui.screens.stepper.walk import Spot

_FUNCTIONS = {
    "sigmoid": "1 / (1 + e^−{z})",
    "tanh": "tanh({z})",
    "relu": "max(0, {z})",
    "linear": "{z}",
    "step": "1 if {z} > 0, else 0",
    "softmax": "e^{z} / Σ e^z",
}
_SLOPES = {
    "sigmoid": "{a} × (1 − {a})",
    "tanh": "(1 − {a}²)",
    "relu": "(1 if {a} > 0, else 0)",
    "linear": "1",
    "step": "1",
}
_MEANINGS = {
    "forward": "{neuron} adds up its weighted inputs, then applies {activation}.",
    "loss": "The error measures how far the output a is from the target y.",
    "deltas": "δ is {neuron}'s share of the blame: how E moves with its sum z.",
    "gradients": "The gradient of the weight {source} → {neuron}: blame × the input that it carried.",
    "update": "The weight {source} → {neuron} takes a small step against its gradient.",
}


def figure(value: float, digits: int = 4) -> str:
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def _term(value: float) -> str:
    return f"({figure(value)})" if value < 0 else figure(value)


def _sum(terms: Sequence[str], room: int, chosen: int) -> str:
    whole = len(" + ".join(terms)) <= room + 4
    shown = window(len(terms), len(terms) if whole else max(1, room // (max(map(len, terms)) + 3)), chosen)
    return " + ".join(
        ["…"] * (shown.start > 0) + [terms[i] for i in shown] + ["…"] * (shown.stop < len(terms))
    )


def _equation(symbol: str, rule: str, numbers: str, result: float) -> list[Line]:
    indent = " " * len(symbol)
    return [
        [(symbol, "bold accent"), (f" = {rule}", "dim")],
        [(f"{indent} = {numbers} = ", "text"), (figure(result), "bold bright")],
    ]


def meaning(spot: Spot) -> str:
    return _MEANINGS[spot.phase].format(
        neuron=spot.name(spot.layer, spot.neuron),
        source=spot.name(spot.layer - 1, spot.source),
        activation=spot.trace.network.layers[spot.layer].activation,
    )


def formulas(spot: Spot, width: int) -> list[Line]:
    explain = {
        "forward": _forward,
        "loss": _loss,
        "deltas": _delta,
        "gradients": _gradient,
        "update": _update,
    }
    return explain[spot.phase](spot, width)


def _forward(spot: Spot, width: int) -> list[Line]:
    trace, layer, neuron = spot.trace, spot.layer, spot.neuron
    weights, inputs = trace.network.matrix(layer)[:, neuron], trace.before(layer)
    terms = [f"{_term(w)}×{_term(x)}" for w, x in zip(weights[:-1], inputs, strict=False)]
    total = f"{_sum(terms, width - 26, spot.source)} + {_term(weights[-1])}"
    z, function = trace.sums[layer][neuron], _FUNCTIONS[trace.network.layers[layer].activation]
    return [
        *_equation("z", "Σ weight × input + bias", total, z),
        *_equation(
            "a",
            function.format(z="z"),
            function.format(z=figure(z) if "({z})" in function else _term(z)),
            trace.outputs[layer][neuron],
        ),
    ]


def _loss(spot: Spot, width: int) -> list[Line]:
    trace = spot.trace
    pairs = list(zip(trace.outputs[-1], trace.targets, strict=True))
    if trace.settings.loss == "squared":
        terms = [f"({figure(a)} − {y:g})²" for a, y in pairs]
        return _equation("E", "½ Σ (a − y)²", f"½ × [{_sum(terms, width - 26, spot.neuron)}]", trace.error)
    if trace.network.layers[-1].activation == "softmax":
        truth = figure(trace.outputs[-1][trace.label])
        return _equation("E", "−ln(a of the true class)", f"−ln({truth})", trace.error)
    terms = [f"ln({figure(a)})" if y else f"ln(1 − {figure(a)})" for a, y in pairs]
    return _equation(
        "E", "−Σ ln(a if y is 1, else 1 − a)", f"−[{_sum(terms, width - 24, spot.neuron)}]", trace.error
    )


def _delta(spot: Spot, width: int) -> list[Line]:
    trace, layer, neuron = spot.trace, spot.layer, spot.neuron
    activation = trace.network.layers[layer].activation
    a, delta = trace.outputs[layer][neuron], trace.deltas[layer][neuron]
    if spot.at_output:
        rule, blame = "(a − y)", f"({figure(a)} − {trace.targets[neuron]:g})"
        if trace.settings.loss == "cross-entropy":
            return _equation("δ", "a − y, since cross-entropy cancels the slope", blame[1:-1], delta)
        if activation == "softmax":
            shared = _term(float(trace.outputs[-1] @ (trace.outputs[-1] - trace.targets)))
            return _equation("δ", "a × ((a − y) − Σ a (a − y))", f"{figure(a)} × ({blame} − {shared})", delta)
    else:
        onward = zip(trace.network.matrix(layer + 1)[neuron], trace.deltas[layer + 1], strict=True)
        rule, blame = (
            "(Σ weight × next δ)",
            f"({_sum([f'{_term(w)}×{_term(d)}' for w, d in onward], width - 46, 0)})",
        )
    slope = _SLOPES[activation]
    lines = _equation("δ", f"{rule} × {slope.format(a='a')}", f"{blame} × {slope.format(a=_term(a))}", delta)
    return lines + [[("A step has no slope, so 1 is used in its place.", "dim")]] * (activation == "step")


def _gradient(spot: Spot, width: int) -> list[Line]:
    trace, layer, neuron, source = spot.trace, spot.layer, spot.neuron, spot.source
    numbers = f"{_term(trace.deltas[layer][neuron])} × {_term(trace.before(layer)[source])}"
    return [
        *_equation("∂E/∂w", "δ × input", numbers, trace.gradients[layer][source, neuron]),
        [("check", "bold good"), (" = (E(w + ε) − E(w − ε)) / 2ε, by nudging the weight", "dim")],
        [("      = ", "text"), (figure(trace.finite_difference(layer, source, neuron)), "bold bright")],
    ]


def _update(spot: Spot, width: int) -> list[Line]:
    trace, settings, place = spot.trace, spot.trace.settings, (spot.source, spot.neuron)
    weights = trace.network.matrix(spot.layer)
    rule, pull = "∂E/∂w", _term(trace.gradients[spot.layer][place])
    if settings.l2 and spot.source < len(weights) - 1:
        rule, pull = "(∂E/∂w + L2 × w)", f"({pull} + {figure(settings.l2)} × {_term(weights[place])})"
    rule, numbers = f"w − rate × {rule}", f"{figure(weights[place])} − {figure(trace.rate)} × {pull}"
    if settings.momentum:
        rule += " + momentum × last step"
        numbers += f" + {figure(settings.momentum)} × {_term(trace.velocities[spot.layer][place])}"
    return _equation("new w", rule, numbers, trace.updated[spot.layer][place])
