"""Single cells that are long, look like something else, or must stay as they were written."""

import math

import pytest

from mlp_tui.cells.dates import date_from_number, likely_day_first, parse_date, spell_date
from mlp_tui.cells.meaning import parse_pair, signs_on
from mlp_tui.cells.opening import read_table
from mlp_tui.cells.spelling import learn_vocabulary
from mlp_tui.cells.table import match_names


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["1.1"] * 20 + ["1.10", "1.2"], ("1.1", "1.10", "1.2")),
        (["007", "7", "010"], ("007", "7", "010")),
        (["007", "010", "011", "X1"], ("007", "010", "011", "X1")),
        (["1.0", "0.0", "1", "?"], ("0", "1")),
        (["2.0", "2.0", "2", "2.5"], ("2.0", "2.5")),
        (["100"] * 60_000 + ["042"], ("042", "100")),
    ],
)
def test_labels_stay_as_written(save, written, values):
    table = read_table(save(["size,code", *(f"0.5,{cell}" for cell in written)]), print)
    assert learn_vocabulary(table.with_labels_in(["code"]).cells["code"]).values == values


@pytest.mark.parametrize(
    "cell", ["word, " * 40_000, "a line\n" * 30_000, "(" + "12.5 " * 40_000 + ") end"], ids=len
)
@pytest.mark.parametrize("row", [1, 30])
def test_a_very_long_quoted_cell_is_read(save, plants, cell, row):
    plants[row] = f'1.5,900,"{cell}",fern'
    cells = read_table(save(plants), pytest.fail).cells
    assert len(cells) == 40
    assert cells["place"].iloc[row - 1] == " ".join(cell.split())


def test_many_names_in_another_case_are_matched():
    names = [f"Gene_{number}" for number in range(20_000)]
    assert list(match_names([name.upper() for name in names], names).values()) == names


@pytest.mark.parametrize(
    ("lines", "answers", "rows"),
    [
        (["state,price", "Good,30", "Poor,60", "Average,40"], ["Average"], 3),
        (["state,price", "Average,30"], [], 1),
        (["who,price,age", "Ann,30,1", "Bo,,", "Cy,60,2", "Source: a survey,,"], [], 3),
        (["state,price,sold", "Good,30,yes", "Poor,60,no", "Average,40,no"], [], 3),
        (["state,price,age", "Good,,", "Good,30,1", "Poor,60,2", "Poor,,"], ["Good", "Poor"], 4),
        (["state,price", "Good,30", "Poor,60", "Average,45"], ["Good", "Poor"], 2),
        (["state,price,sold", "Good,30,yes", "Poor,60,no", "Average,45,"], [], 2),
    ],
)
def test_an_example_or_a_summary(save, lines, answers, rows):
    assert len(read_table(save(lines), print, answers=answers).cells) == rows


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-05",
        "2024/3/5 00:00",
        "5.3.24",
        "05/03/2024",
        "5-Mar-24",
        "Tue, March 5, 2024",
        "2024年3月5日",
    ],
)
def test_dates(cell):
    assert spell_date(parse_date(cell, day_first=True)) == "2024-03-05"


def test_times_and_numbers_as_dates():
    day = parse_date("2024-03-05", False)
    assert parse_date("3/5/2024 6:00 PM", False) == parse_date("2024-03-05T18:00:00Z", False) == day + 0.75
    assert [*map(date_from_number, (45356, 20240305, 1709596800, 1709596800000))] == [day] * 4
    assert all(math.isnan(parse_date(cell, True)) for cell in ("31/02/2024", "120/80", "1.2.3", "May"))


@pytest.mark.parametrize(
    ("cells", "guess"),
    [
        (["02/03/2024", "13/03/2024"], (True, False)),
        (["02/03/2024", "03/13/2024"], (False, False)),
        (["01/02/2024", "01/03/2024"], (True, False)),
        (["02.03.2024", "04.05.2024"], (True, False)),
        (["02/03/2024", "04/05/2024"], (False, True)),
    ],
)
def test_day_or_month_first(cells, guess):
    assert likely_day_first(cells) == guess


def test_pairs_and_signs():
    assert [parse_pair(cell) for cell in ("120/80", "120 / 80 mmHg", "120x80")] == [(120, 80)] * 3
    assert signs_on(["$5", "USD 7", "¥900", "€ symbol", "12"]) == ("$", "¥")
