"""The dials of the network on the Gates screen."""

from mlp_engine.settings import MAX_LAYERS
from mlp_tui.readers.names import DEFAULT_NOISE, EXTRA_INPUTS, SHAPES
from mlp_tui.ui.screens.tuning import Tuning, number, shown, whole_number
from mlp_tui.ui.widgets.dials import Dial

LIVE = {"rate", "l2"}  # These change in mid-run. The others start it again.
_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32)


def playground_dials(tuning: Tuning, two_features: bool) -> list[Dial]:
    hidden, options, change = tuning.value("hidden"), tuning.options, tuning.change
    depth, width = len(hidden), hidden[0] if hidden else 4
    inits = ("auto", "uniform", "he", "glorot", "zeros")

    def reshape(layers: int, size: int) -> None:
        tuning.set("hidden", (size,) * min(layers, MAX_LAYERS))

    about_depth, about_width = "Hidden layers. With none, one straight line.", "Neurons in each hidden layer."
    dials = [
        Dial("Depth", depth, range(6), lambda n: reshape(n, width), about_depth, parse=whole_number),
        Dial("Width", width, _WIDTHS, lambda n: reshape(max(1, depth), n), about_width, parse=whole_number),
        tuning.activation(),
        tuning.dial("Weights", "init", inits, "The first weights. Try zeros."),
        tuning.rate(),
        tuning.l2(),
        tuning.epochs(),
        *[tuning.batch()] * (tuning.settings.batch_size > 1 or options.batch_size is not None),
    ]
    for extra, names in EXTRA_INPUTS.items() if two_features else ():
        toggled = tuple(name for name in EXTRA_INPUTS if (name in options.inputs) != (name == extra))

        def toggle(_: bool, inputs: tuple[str, ...] = toggled) -> None:
            change(inputs=inputs)

        about = f"Give both learners {' and '.join(names)} too."
        dials.append(Dial(extra.title(), extra in options.inputs, (False, True), toggle, about, shown))
    if options.data.lower() in SHAPES:
        noise = DEFAULT_NOISE if options.noise is None else options.noise
        levels = (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8)
        dials.append(
            Dial("Noise", noise, levels, lambda x: change(noise=x), "How far points stray.", shown, number)
        )
    return dials
