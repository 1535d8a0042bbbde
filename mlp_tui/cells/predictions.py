"""Writing a table's rows back as CSV, with the network's answers beside them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.meaning import is_number
from mlp_tui.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def predictions_csv(
    rows: pd.DataFrame, classes: Sequence[str], guesses: NDArray[Any], probabilities: NDArray[Any] | None
) -> str:
    """`rows` hold text. They keep their names, so an added column that would clash gets a longer one."""
    answers: dict[str, NDArray[Any]] = {}
    if probabilities is None:  # A quantity, which needs more digits than a probability does.
        answers["prediction"] = np.array([f"{value:.10g}" for value in guesses.tolist()], dtype=object)
    else:
        answers["prediction"] = np.array([*map(inert, classes)], dtype=object)[guesses]
        answers |= {f"probability_{name}": each for name, each in zip(classes, probabilities.T, strict=True)}
    names = list(rows.columns)
    taken = set(names)
    for name in answers:
        free = name
        while free in taken:
            free += "_new"
        names.append(free)
        taken.add(free)
    cells = _inert_cells(rows.to_numpy(object).ravel()).reshape(rows.shape)
    table = pd.concat([pd.DataFrame(cells, dtype=object), pd.DataFrame(answers)], axis=1)
    header = [inert(str(name)) for name in names]
    return table.to_csv(index=False, header=header, float_format="%.6g", lineterminator="\n")


def inert(cell: str) -> str:
    """The cell as text that neither a spreadsheet nor a terminal will obey. Numbers stay numbers."""
    text = "\n".join("\t".join(map(printable, line.split("\t"))) for line in cell.split("\n"))
    bare = text.strip()
    is_formula = bare.startswith(_FORMULA_STARTS) and len(bare) > 1 and not is_number(bare)
    return f"'{text}" if is_formula else text


def _inert_cells(cells: NDArray[Any]) -> NDArray[np.object_]:
    codes, distinct = pd.factorize(cells)
    texts = map(str, distinct)
    plain = [cell if cell.isprintable() and cell[:1].isalnum() else inert(cell) for cell in texts]
    written: NDArray[np.object_] = np.array([*plain, ""], dtype=object)[codes]
    return written
