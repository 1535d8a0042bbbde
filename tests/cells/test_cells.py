"""Single cells that are long, look like something else, or must stay as they were written."""

import csv
import math
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlp_tui.cells.dates import Dates, dates_from_numbers, parse_date, spell_date
from mlp_tui.cells.meaning import amounts, signs_on
from mlp_tui.cells.opening import read_table
from mlp_tui.cells.pairs import parse_pair
from mlp_tui.cells.records import cut_records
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
        "5. März 2024",
        "mardi 5 mars 2024",
        "5 de marzo de 2024",
        "5 marca 2024 r.",
        "5 марта 2024 г.",
        "2024. március 5.",
        "05/Mar/2024:10:00:00 +0000",
        "March 5th, 2024 at 6:30 p.m.",
    ],
)
def test_dates(cell):
    assert spell_date(parse_date(cell, day_first=True)) == "2024-03-05"


def test_times_and_numbers_as_dates():
    day = parse_date("2024-03-05", False)
    assert parse_date("3/5/2024 6:00 PM", False) == parse_date("2024-03-05T18:00:00Z", False) == day + 0.75
    assert dates_from_numbers([45356, 20240305, 1709596800, 1709596800000]).tolist() == [day] * 4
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
    assert Dates(cells).likely_day_first() == guess


@pytest.mark.parametrize("cell", ["Market-12", "Decade 2020", "4711-03", "2024Q5", "2023-02-29", "v 1.2.10"])
def test_what_only_looks_like_a_date(cell):
    assert math.isnan(parse_date(cell, day_first=True))


def test_dates_of_mixed_shapes_agree_with_the_calendar():
    start = datetime(1970, 1, 1)
    times = [start + timedelta(seconds=seconds) for seconds in range(-(10**8), 2 * 10**9, 7_654_321)]
    forms = cycle(["%Y-%m-%d %H:%M:%S", "%d/%m/%y %I:%M:%S %p", "%b %d, %Y %H:%M:%S.%f", "%Y%m%dT%H%M%S"])
    days = Dates([time.strftime(next(forms)) for time in times]).days(day_first=True)
    assert days == pytest.approx([(time - start) / timedelta(1) for time in times], abs=1e-7)


@pytest.mark.parametrize(
    "cell",
    [
        "120/80",
        "120 / 80 mmHg",
        "120x80",
        "120-80",
        "$120 to $80",
        "(120.0, 80.0)",
        "120°N 80°E",
        "POINT (120 80)",
    ],
)
def test_pairs(cell):
    assert parse_pair(cell) == (120, 80)


def test_places_and_ranges():
    assert parse_pair("-33.9, -70.6") == parse_pair("33.9° S, 70.6° W") == (-33.9, -70.6)
    assert parse_pair("$50,000 - $60,000") == (50_000, 60_000)


def test_times_of_day_durations_and_heights():
    cells = ["13:30", "1:30 PM", "12:05 am", "2 days 01:00:00", "5'11\"", "tall"]
    assert amounts(cells) == {0: 810, 1: 810, 2: 5, 3: 176_400, 4: 71}


def test_signs():
    assert signs_on(["$5", "USD 7", "¥900", "€ symbol", "12"]) == ("$", "¥")


@pytest.mark.parametrize(
    ("lines", "first"),
    [
        (["size,kind", "broken,a", *["1,a", "2,b"] * 5], 2),
        (["size,mass,age,kind", "pending,pending,4,a", *["1,2,3,a", "2,3,4,b"] * 5], 2),
        (["size,mass,age", "pending,pending,4", *["1,2,3", "2,3,4"] * 5], 2),
        (["size,kind", "mm,", *["1,a", "2,b"] * 5], 3),
        (["size,kind", "continuous,discrete", *["1,a", "2,b"] * 5], 3),
        (["body,body,state", "size,mass,sick", *["1,2,sick", "2,3,well"] * 5], 3),
    ],
)
def test_a_first_row_with_words_for_numbers_or_a_row_of_units(save, lines, first):
    assert read_table(save(lines), print).cells.index[0] == first


def test_a_minus_beside_a_plus_is_an_answer(save):
    lines = ["size,result", *(f"0.5,{cell}" for cell in "0+0-0" * 8)]
    assert set(read_table(save(lines), pytest.fail).cells["result"]) == {"+", "-", "0"}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text('a,,"" ', min_size=1, max_size=9), min_size=1, max_size=4))
def test_quoted_separators_are_counted_as_pythons_reader_does(lines):
    lines = [line for line in [f"{line}a" for line in lines] + ['"a,",""","'] + lines if "a" in line]
    rows = {line: list(csv.reader([line, "end"], skipinitialspace=True)) for line in lines}
    closed = [line for line in lines if len(rows[line]) == 2]
    records = cut_records("\n".join(closed) + "\n", ",", Path("table.csv"))
    assert records.widths.tolist() == [len(rows[line][0]) for line in closed]


def test_a_table_read_in_chunks_is_the_same(save, monkeypatch):
    lines = ["count,size,kind", *(f'{row},{row / 4},"a, {row % 3}"' for row in range(3500))]
    lines[1500], lines[2001], lines[3000] = "lost,1,b", "7,2,b,,", "1,2"
    whole = read_table(save(lines), print)
    monkeypatch.setattr("mlp_tui.cells.parsing._CHUNK_CELLS", 1)
    chunked = read_table(save(lines), print)
    assert chunked.cells.equals(whole.cells)
    assert chunked.written([2], chunked.cells.index).loc[2002, "kind"] == "b"
