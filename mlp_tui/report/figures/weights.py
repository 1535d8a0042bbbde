"""A network's weights, as matrices and as pictures. An ensemble shows its first member's."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from mlp_tui.problem.inputs import Pixels
from mlp_tui.report.figures.style import SIGNED, WIDTH, blank, chart, finished, words, write_in_cell
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject
from mlp_tui.runs.model import Model

MOST_LAYERS = 4
MOST_NAMED, MOST_WRITTEN = 20, 6  # Rows that are named, and columns whose cells hold their numbers.
MOST_CELLS_ACROSS = 1024
TILES = 5, 8


def weight_tiles(subject: Subject) -> Illustration | None:
    model = subject.model
    if not isinstance(model.inputs, Pixels):
        return None
    weights = model.network.matrix(0)[:-1].T.astype(float)
    (height, width) = model.inputs.shape
    strongest = np.argsort(-np.linalg.norm(weights, axis=1), kind="stable")[: TILES[0] * TILES[1]]
    across = min(TILES[1], int(np.ceil(np.sqrt(1.6 * len(strongest)))))
    rows = -(-len(strongest) // across)
    tiles = np.full((rows * across, height + 2, width + 2), np.nan)
    tiles[: len(strongest), 1:-1, 1:-1] = weights[strongest].reshape(-1, height, width)
    sheet = tiles.reshape(rows, across, height + 2, -1).transpose(0, 2, 1, 3).reshape(rows * (height + 2), -1)
    axes = chart(
        "What the first layer looks for", "Pixel column, within each tile", "Pixel row, within each tile"
    )
    reach = float(np.quantile(np.abs(weights[strongest]), 0.995)) or 1.0
    image = axes.imshow(sheet, SIGNED, vmin=-reach, vmax=reach, interpolation="none")
    axes.set(xticks=(), yticks=())
    axes.spines[:].set_visible(False)
    axes.figure.colorbar(image, label="Weight", shrink=0.85)
    if len(strongest) == len(weights):
        which = "A tile for each neuron. "
    else:
        which = f"The {len(strongest)} neurons with the largest weights, of {len(weights):,}. "
    caption = f"{which}Ink on orange excites it, and ink on blue holds it back.{_member(model)}"
    return finished(axes, "tiles", caption)


def weight_matrices(subject: Subject) -> Illustration:
    model, depth = subject.model, len(subject.model.network.layers)
    layers = list(range(depth)) if depth <= MOST_LAYERS else [*range(MOST_LAYERS - 1), depth - 1]
    figure = blank("Weights", WIDTH if len(layers) <= 2 and model.inputs.width < 6 else 1.7 * WIDTH)
    for axes, layer in zip(figure.subplots(1, len(layers), squeeze=False)[0], layers, strict=True):
        figure.colorbar(_matrix(axes, model, layer), pad=0.02)
    caption = "A column for each neuron, and a row for each of its inputs and its bias. Orange is positive."
    if depth > MOST_LAYERS:
        caption += f" These are {MOST_LAYERS} of its {depth} layers."
    if max(model.network.sizes) > MOST_CELLS_ACROSS:
        caption += f" Only the first {MOST_CELLS_ACROSS:,} of a layer are drawn."
    return finished(figure, "weights", caption + _member(model))


def _matrix(axes: Axes, model: Model, layer: int) -> AxesImage:
    whole = model.network.matrix(layer)[:, :MOST_CELLS_ACROSS].astype(float)
    matrix = np.vstack([whole[:-1][:MOST_CELLS_ACROSS], whole[-1]])
    (rows, columns), reach = matrix.shape, float(np.abs(matrix).max()) or 1.0
    edges = (0.5, columns + 0.5, rows + 0.5, 0.5)  # So that people can count from 1.
    image = axes.imshow(
        matrix, SIGNED, vmin=-reach, vmax=reach, aspect="auto", interpolation="none", extent=edges
    )
    is_last = layer == len(model.network.layers) - 1
    axes.set(
        title="Output layer" if is_last else f"Hidden layer {layer + 1}",
        xlabel="Neuron",
        ylabel=f"Neuron of layer {layer}" if layer else "Input",
    )
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    if rows <= MOST_NAMED:
        names = map(str, range(1, rows)) if layer else (words(name, 18) for name in model.inputs.names)
        axes.set_yticks(range(1, rows + 1), [*names, "bias"], fontsize=10)
    if columns <= MOST_WRITTEN and rows <= 2 * MOST_WRITTEN and len(model.network.layers) <= 2:
        for (row, column), weight in np.ndenumerate(matrix):
            write_in_cell(axes, column + 1, row + 1, f"{weight:.2g}", 9, abs(weight) > 0.7 * reach)
    return image


def _member(model: Model) -> str:
    return f" This is the first of {len(model.networks)} members." if len(model.networks) > 1 else ""
