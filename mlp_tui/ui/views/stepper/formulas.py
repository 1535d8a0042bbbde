"""Each step's formula, with the numbers in it. Every result shown is the engine's, read from the trace."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlp_tui.ui.paint.lines import Line, figure, window
from mlp_tui.ui.state.walk import Spot

if TYPE_CHECKING:
    from mlp_engine.trace import AdamTrace

_RESULT = "bold bright"  # The role of each number that a step works out.
_FUNCTIONS = {
    "sigmoid": "1 / (1 + e^−{z})",
    "tanh": "tanh({z})",
    "relu": "max(0, {z})",
    "silu": "{z} / (1 + e^−{z})",
    "linear": "{z}",
    "step": "1 if {z} > 0, else 0",
    "softmax": "e^{z} / Σ e^z",
}
_SLOPES = {
    "sigmoid": "{a} × (1 − {a})",
    "tanh": "(1 − {a}²)",
    "relu": "(1 if {a} > 0, else 0)",
    "silu": "({a} + (1 − {a}) / (1 + e^−{z}))",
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


def _term(value: float) -> str:
    return f"({figure(value)})" if value < 0 else figure(value)


def _sum(terms: Sequence[str], room: int, chosen: int) -> str:
    whole = len(" + ".join(terms)) <= room + 4
    shown = window(len(terms), len(terms) if whole else max(1, room // (max(map(len, terms)) + 3)), chosen)
    before = "… + " if shown.start else ""
    after = " + …" if shown.stop < len(terms) else ""
    return before + " + ".join(terms[index] for index in shown) + after


def _weighted(spot: Spot, rule: str, numbers: str) -> tuple[str, str]:
    """A row that counts more or less than others scales its error, and so all the blame."""
    if spot.trace.weight == 1:
        return rule, numbers
    return f"row weight × ({rule})", f"{figure(spot.trace.weight)} × ({numbers})"


def _equation(symbol: str, rule: str, numbers: str, result: float) -> list[Line]:
    indent = " " * len(symbol)
    return [
        [(symbol, "bold accent"), (f" = {rule}", "dim")],
        [(f"{indent} = {numbers} = ", "text"), (figure(result), _RESULT)],
    ]


def meaning(spot: Spot) -> str:
    if spot.phase == "update" and spot.trace.adam:
        return "Adam steps by m, the mean gradient, over the root of v, its mean square."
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
    lines = explain[spot.phase](spot, width)
    if spot.covered:
        return [
            [("?", "bold warn") if role == _RESULT else (text, role) for text, role in line] for line in lines
        ]
    return lines


def _forward(spot: Spot, width: int) -> list[Line]:
    trace, layer, neuron = spot.trace, spot.layer, spot.neuron
    weights = trace.network.matrix(layer)[:, neuron]
    inputs = trace.before(layer)
    terms = [f"{_term(w)}×{_term(x)}" for w, x in zip(weights[:-1], inputs, strict=False)]
    total = f"{_sum(terms, width - 26, spot.source)} + {_term(weights[-1])}"
    z = trace.sums[layer][neuron]
    function = _FUNCTIONS[trace.network.layers[layer].activation]
    rule = function.format(z="z")
    numbers = function.format(z=figure(z) if "({z})" in function else _term(z))
    if spot.covered:  # z is itself a result.
        numbers = rule
    if trace.settings.dropout and not spot.at_output:
        rule = f"({rule}) × dropout mask, 0 or 1 / (1 − {trace.settings.dropout:g})"
        numbers = f"({numbers}) × {figure(trace.masks[layer][neuron])}"
    return [
        *_equation("z", "Σ weight × input + bias", total, z),
        *_equation("a", rule, numbers, trace.outputs[layer][neuron]),
    ]


def _loss(spot: Spot, width: int) -> list[Line]:
    trace = spot.trace
    pairs = list(zip(trace.outputs[-1], trace.targets, strict=False))
    if trace.settings.loss == "squared":
        terms = [f"({figure(a)} − {_term(y)})²" for a, y in pairs]
        rule, numbers = "½ Σ (a − y)²", f"½ × [{_sum(terms, width - 34, spot.neuron)}]"
    elif trace.network.layers[-1].activation == "softmax":
        rule = "−ln(a of the true class)"
        numbers = f"−ln({figure(trace.outputs[-1][int(trace.label)])})"
    else:
        terms = [f"ln({figure(a)})" if y else f"ln(1 − {figure(a)})" for a, y in pairs]
        rule = "−Σ ln(a if y is 1, else 1 − a)"
        numbers = f"−[{_sum(terms, width - 32, spot.neuron)}]"
    return _equation("E", *_weighted(spot, rule, numbers), trace.error)


def _delta(spot: Spot, width: int) -> list[Line]:
    trace, layer, neuron = spot.trace, spot.layer, spot.neuron
    if spot.at_output:
        rule, numbers = _weighted(spot, *_output_blame(spot))
    else:
        onward = zip(trace.network.matrix(layer + 1)[neuron], trace.deltas[layer + 1], strict=True)
        blame = _sum([f"{_term(w)}×{_term(d)}" for w, d in onward], width - 52, 0)
        rule, numbers = _with_slope(spot, "(Σ weight × next δ)", f"({blame})")
        if trace.settings.dropout:
            rule = f"{rule} × mask"
            numbers = f"{numbers} × {figure(trace.masks[layer][neuron])}"
    lines = _equation("δ", rule, numbers, trace.deltas[layer][neuron])
    if trace.network.layers[layer].activation == "step":
        lines.append([("A step has no slope, so 1 is used in its place.", "dim")])
    elif trace.settings.dropout and not spot.at_output:
        lines.append([("Here a is the neuron's output before its dropout mask.", "dim")])
    elif spot.at_output and trace.settings.loss == "cross-entropy":
        lines.append([("Cross-entropy cancels the slope.", "dim")])
    return lines


def _output_blame(spot: Spot) -> tuple[str, str]:
    trace, outputs = spot.trace, spot.trace.outputs[-1]
    a = outputs[spot.neuron]
    miss = f"{figure(a)} − {_term(trace.targets[spot.neuron])}"
    if trace.settings.loss == "cross-entropy":
        return "a − y", miss
    if trace.network.layers[-1].activation == "softmax":
        shared = _term(float(outputs @ (outputs - trace.targets[: len(outputs)])))
        return "a × ((a − y) − Σ a (a − y))", f"{figure(a)} × (({miss}) − {shared})"
    return _with_slope(spot, "(a − y)", f"({miss})")


def _with_slope(spot: Spot, rule: str, numbers: str) -> tuple[str, str]:
    trace, layer, neuron = spot.trace, spot.layer, spot.neuron
    slope = _SLOPES[trace.network.layers[layer].activation]
    filled = slope.format(a=_term(trace.activations[layer][neuron]), z=_term(trace.sums[layer][neuron]))
    return f"{rule} × {slope.format(a='a', z='z')}", f"{numbers} × {filled}"


def _gradient(spot: Spot, width: int) -> list[Line]:
    trace, layer, neuron, source = spot.trace, spot.layer, spot.neuron, spot.source
    numbers = f"{_term(trace.deltas[layer][neuron])} × {_term(trace.before(layer)[source])}"
    return [
        *_equation("∂E/∂w", "δ × input", numbers, trace.gradients[layer][source, neuron]),
        [("check", "bold good"), (" = (E(w + ε) − E(w − ε)) / 2ε, by nudging the weight", "dim")],
        [("      = ", "text"), (figure(trace.finite_difference(layer, source, neuron)), _RESULT)],
    ]


def _update(spot: Spot, width: int) -> list[Line]:
    trace, settings, place = spot.trace, spot.trace.settings, (spot.source, spot.neuron)
    weights = trace.network.matrix(spot.layer)
    gradient = trace.gradients[spot.layer][place]
    is_bias = spot.source == len(weights) - 1
    lines: list[Line] = []
    rule, pull = "∂E/∂w", _term(gradient)
    if adam := trace.adam:
        lines = _adam(spot, adam, gradient)
        mean, square = (values[place] for values in adam.corrected(spot.layer))
        rule = "m′ / (√v′ + ε)"
        pull = f"{_term(mean)} / (√{figure(square)} + {figure(adam.epsilon)})"
        pull = rule if spot.covered else pull
    if settings.l2 and not is_bias:
        rule = f"({rule} + L2 × w)"
        pull = f"({pull} + {figure(settings.l2)} × {_term(weights[place])})"
    rule = f"w − rate × {rule}"
    numbers = f"{figure(weights[place])} − {figure(trace.rate)} × {pull}"
    if settings.momentum and not adam:
        rule += " + momentum × last step"
        numbers += f" + {figure(settings.momentum)} × {_term(trace.velocities[spot.layer][place])}"
    if settings.shrink and spot.layer == 0 and not is_bias:
        rule, numbers = f"shrunk({rule})", f"shrunk({numbers})"
    return lines + _equation("new w", rule, numbers, trace.updated[spot.layer][place])


def _adam(spot: Spot, adam: AdamTrace, gradient: float) -> list[Line]:
    """The running means of the gradient and of its square, and each corrected for having begun at 0."""
    place, layer = (spot.source, spot.neuron), spot.layer
    means = (
        ("m", adam.beta1, adam.means_before, _term(gradient), adam.means, adam.mean_share),
        ("v", adam.beta2, adam.squares_before, f"{_term(gradient)}²", adam.squares, adam.square_share),
    )
    return [
        [
            (name, "bold accent"),
            (f" = {beta:g}×{_term(before[layer][place])} + {1 - beta:.4g}×{new} = ", "text"),
            (figure(after[layer][place]), _RESULT),
            (f"  {name}′", "bold accent"),
            (f" = {name} / {figure(share)}", "text"),
        ]
        for name, beta, before, new, after, share in means
    ]
