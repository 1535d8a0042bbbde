import numpy as np
import pandas as pd
import pytest

from mlp_tui.ui.paint.lines import width_of
from mlp_tui.ui.state.rows import Bins, Sheet
from mlp_tui.ui.widgets.table import table_lines


def test_a_sheet_gives_its_rows_cells_as_they_were_written():
    cells = {
        "id": [123456789, 2, 3],
        "size": [1.5, np.nan, 1234.567],
        "kind": pd.Categorical(["a", None, "b"]),
    }
    sheet = Sheet(pd.DataFrame(cells, index=[2, 3, 5]), np.array([2, 1, 0]), used=["size", "kind"])
    assert sheet.names == ["size", "kind", "id"]
    assert [sheet.texts(name, [0, 1]) for name in sheet.names[:2]] == [["1234.567", "–"], ["b", "–"]]
    assert (sheet.texts("id", [2]), sheet.line_of(0)) == (["123456789"], 5)


@pytest.mark.parametrize(
    ("values", "counts"),
    [
        (["b", "a", "b", "c", "b", "a", "d"], [3, 2, 1]),
        ([2009, 2007, 2007], [2, 1]),
        ([np.nan, np.nan], [0]),
        ([*range(999), 1e9], [334, 332, 334]),
    ],
    ids=["the commonest words", "a few numbers", "only gaps", "a wild value"],
)
def test_a_column_is_sorted_into_bins(values, counts):
    assert Bins(np.array(values), 3).counts.tolist() == pytest.approx(counts, abs=max(counts) // 100)


@pytest.mark.parametrize("width", range(4, 30))
def test_a_table_never_cuts_a_number_short(width):
    lines = table_lines([[], [("#1", "dim")]], [["a", "1234"], ["b", "56789"]], ["dim", "text"], width)
    assert all(width_of(line) <= width for line in lines)
    assert set("".join(text for text, _ in lines[1]).split()) <= {"#1", "1234", "56789"}
