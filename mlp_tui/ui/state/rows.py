"""An example that is no picture, in its own words and units."""

from typing import NamedTuple

from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import Columns, Inputs


class Cell(NamedTuple):
    name: str
    text: str
    used: bool = True  # Whether the network is given it.


def cells_of(inputs: Inputs, part: Part, row: int) -> list[Cell]:
    """Those that the network is given come first."""
    if part.cells is None or part.positions is None or not isinstance(inputs, Columns):
        return [
            Cell(name, f"{value:.4g}") for name, value in zip(inputs.names, part.inputs[row], strict=True)
        ]
    used = {feature.name for feature in inputs.encoding.features}
    values = part.cells.iloc[[part.positions[row]]].astype(object).iloc[0]
    cells = [
        Cell(
            str(name),
            "–" if gap else f"{value:.7g}" if isinstance(value, float) else str(value),
            name in used,
        )
        for (name, value), gap in zip(values.items(), values.isna(), strict=True)
    ]
    return sorted(cells, key=lambda cell: not cell.used)
