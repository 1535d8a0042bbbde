"""Writing a table's rows back as CSV, with the network's answers beside them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.csv_text import csv_text, field, joined


def predictions_csv(
    rows: pd.DataFrame, classes: Sequence[str], guesses: NDArray[Any], probabilities: NDArray[Any] | None
) -> str:
    """`rows` hold text. They keep their names, so an added column that would clash gets a longer one."""
    if probabilities is None:  # A quantity, which needs more digits than a probability does.
        answers = {"prediction": [f"{value:.10g}" for value in guesses.tolist()]}
    else:
        answers = {"prediction": _fields(classes, guesses)}
        for name, chances in zip(classes, probabilities.T, strict=True):
            answers[f"probability_{name}"] = [f"{chance:.6g}" for chance in chances.tolist()]
    names = list(rows.columns)
    taken = set(names)
    for name in answers:
        free = name
        while free in taken:
            free += "_new"
        names.append(free)
        taken.add(free)
    columns = []
    for _, column in rows.items():
        codes, distinct = pd.factorize(column)
        columns.append(_fields([*map(str, distinct.tolist()), ""], codes))  # A gap's code is -1.
    return csv_text([names]) + joined(zip(*columns, *answers.values(), strict=True))


def _fields(texts: Sequence[str], codes: NDArray[Any]) -> list[str]:
    """The text of each code, as CSV. Each text is examined once, however often it stands in the column."""
    return list(np.array([field(text) for text in texts], object)[codes])
