"""The inputs of the recipe `table`: each number also rises through the quantiles of its column."""

from dataclasses import replace

from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.encoder import MAX_INPUT_VALUES, encode_cells, sources_of
from mlp_tui.problem.features import Category, Number
from mlp_tui.problem.fitting import fit_number, with_ramps
from mlp_tui.problem.inputs import Columns

_MOST_RAMPS = 10_000


def ramped(dataset: Dataset, bins: int) -> Dataset:
    """The same rows, with up to `bins` ramps for each number. A published scaling becomes robust.

    Two numbers alone get no ramps, so that they can be drawn on a map and take extra inputs.
    """
    encoding, cells, rows = dataset.encoding, dataset.train.cells, dataset.train.positions
    if encoding is None or cells is None or rows is None or dataset.inputs.extras or encoding.plane:
        return dataset
    robust = [
        fit_number(cells[each.name], rows) if isinstance(each, Number) and not each.extent else each
        for each in encoding.features
    ]
    pieces = replace(encoding, features=tuple(robust)).pieces
    numbers = sum(isinstance(piece, Number) and piece.squashed for piece in pieces)
    room = MAX_INPUT_VALUES // 4 // len(cells) - len(encoding.plain_inputs)  # Ramps are not worth gigabytes.
    bins = max(1, min(bins, min(room, _MOST_RAMPS) // max(1, numbers)))
    features = [
        each
        if isinstance(each, Category)
        else with_ramps(each, sources_of(each, cells[each.name]), rows, bins)
        for each in robust
    ]
    if tuple(features) == encoding.features:
        return dataset
    encoding = replace(encoding, features=tuple(features))

    def encoded(part: Part) -> Part:
        assert part.cells is not None and part.positions is not None
        return replace(part, inputs=encode_cells(encoding, part.cells, part.positions))

    return replace(
        dataset, inputs=Columns(encoding), train=encoded(dataset.train), test=encoded(dataset.test)
    )
