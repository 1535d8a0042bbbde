"""However a table was saved, it gives the same dataset, or a message that names the cause."""

import csv
import gzip
import io
import re
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlp_tui.cells import records
from mlp_tui.cells.cleaning import with_gaps
from mlp_tui.cells.meaning import parse_number
from mlp_tui.cells.opening import read_table
from mlp_tui.errors import MlpError


def european(text):
    return text.replace(",", ";").replace(".", ",")


def inserted(text, position, *extra):
    lines = text.split("\n")
    return "\n".join([*lines[:position], *extra, *lines[position:]])


def headless(text):
    return text.split("\n", 1)[1]


SAVED_AS = {
    "semicolons": lambda t: t.replace(",", ";"),
    "tabs": lambda t: t.replace(",", "\t"),
    "bars": lambda t: t.replace(",", " | "),
    "spaces": lambda t: "  " + t.replace(",", "    "),
    "aligning tabs": lambda t: (
        t.replace(",", "\t").replace("sun\t", "sun\t\t").replace("shade\t", "shade\t\t")
    ),
    "decimal commas": european,
    "spaces and decimal commas": lambda t: european(t).replace(";", " "),
    "quoted decimal commas": lambda t: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', t),
    "thousands commas": lambda t: re.sub(r",(\d)(\d{3}),", r',"\1,\2",', t),
    "thousands points": lambda t: re.sub(r";(\d)(\d{3});", r";\1.\2;", european(t)),
    "currency": lambda t: re.sub(r",(\d+),", r",$\1,", t),
    "units in cells": lambda t: re.sub(r"(\d\.\d+),", r"\1 cm,", t),
    "CRLF": lambda t: t.replace("\n", "\r\n"),
    "CR": lambda t: t.replace("\n", "\r"),
    "doubled CR": lambda t: t.replace("\n", "\r\r\n"),
    "BOM": lambda t: t.encode("utf-8-sig"),
    "Latin-1": lambda t: t.encode("latin-1"),
    "UTF-16": lambda t: t.replace(",", "\t").encode("utf-16"),
    "gzip": lambda t: gzip.compress(t.encode()),
    "separate accents": lambda t: unicodedata.normalize("NFD", t),
    "capitals": str.upper,
    "padded": lambda t: t.replace(",", " , "),
    "all quoted": lambda t: re.sub(r"[^,\n]+", r'"\g<0>"', t),
    "no header": headless,
    "no header, decimal commas": lambda t: european(headless(t)),
    "pandas' header": lambda t: "0,1,2,3\n" + headless(t),
    "numpy's header": lambda t: "# " + t,
    "comments": lambda t: "# Counted, weighed, sorted, filed\n" * 300 + t,
    "each line quoted": lambda t: re.sub(r".+", r'"\g<0>"', t),
    "single quotes": lambda t: re.sub(r"[^,\n]+", r"'\g<0>'", t),
    "spaces and tabs": lambda t: re.sub(r"(?m)^(.*?),(.*?),(.*?),", r"\1  \2\t\3 ", t),
    "ruled header": lambda t: inserted(t, 1, "---,---,---,---"),
    "footnote": lambda t: t + "\nSource: a survey, May, 2020, page 3\n(40 rows)\n",
    "Excel's hint": lambda t: "sep=;\n" + european(t),
    "title": lambda t: "Plants, by place\n\n" + t,
    "padded title": lambda t: "Plants,,,\nExported:,2024-05-01,,\n,,,\n" + t,
    "title without a header": lambda t: "Plants\n" + headless(t),
    "group names": lambda t: "size,,about,\n" + t,
    "units row": lambda t: inserted(t, 1, "cm,count,,"),
    "blank rows": lambda t: inserted(t, 9, "", "  ", ",,,") + ",,,\n\n",
    "second header": lambda t: inserted(t, 20, "Next field", "Height,Seeds,Place,Kind"),
    "totals": lambda t: t + "Total,58000,,\n",
    "trailing separators": lambda t: t.replace("\n", ",\n"),
    "rows with trailing separators": lambda t: t.replace("\n", ",\n").replace(",\n", "\n", 1),
    "header with a trailing separator": lambda t: t.replace("\n", ",\n", 1),
    "one respelt label": lambda t: t.replace("moss", "Moss ", 1),
    "one respelt category": lambda t: t.replace("shade", "SHADE", 1),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_another_form_gives_the_same_dataset(read, plants, form):
    clean, other = read(plants, target="4"), read(SAVED_AS[form]("\n".join(plants) + "\n"), target="4")
    assert [name.lower() for name in other.classes] == ["fern", "moss"]
    for ours, theirs in ((clean.train, other.train), (clean.test, other.test)):
        np.testing.assert_array_equal(theirs.inputs, ours.inputs)
        np.testing.assert_array_equal(theirs.labels, ours.labels)


def test_clean_values_and_lines(save, plants):
    cells = read_table(save(["Plants", "", *plants]), print).cells
    assert cells.loc[5].tolist() == [6.75, 1600, "shade", "moss"]
    assert list(cells.columns) == ["height", "seeds", "place", "kind"]


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("1,234", ".", 1234),
        ("1,234", ",", 1.234),
        ("1.234,5", ".", 1234.5),
        ("1 234,5", ",", 1234.5),
        ("0,125", ".", 0.125),
        ("−2e3", ".", -2000),
        ("１２", ".", 12),
        ("12 %", ".", 12),
        ("1_000", ".", None),
        ("1.2.3", ".", None),
    ],
)
def test_numbers(cell, decimal, value):
    assert parse_number(cell, decimal) == value


@pytest.mark.parametrize("bad", ["1.5,900,fern", "1,5,900,sun,fern", "1.5,,900,sun,fern", "1,5,900,sun,"])
def test_a_malformed_row_is_named_and_left_out(read, plants, bad):
    dataset = read([*plants[:6], "", bad, *plants[6:]], target="kind")
    assert len(dataset.train) + len(dataset.test) == 40
    assert "line 8: left out" in dataset.warnings[0]


def test_a_quoted_line_break_keeps_later_line_numbers_right(save, plants):
    warnings = []
    table = read_table(save([*plants[:2], '1.5,900,"deep\nshade",fern', "7,7", *plants[2:]]), warnings.append)
    assert table.cells.loc[3, "place"] == "deep shade"
    assert table.malformed == (5,)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [""], "is empty"),
        (lambda rows: rows[:1], "header but no rows"),
        (lambda rows: rows[:2], "only one labelled row"),
        (lambda rows: rows[:5], "too few rows"),
        (lambda rows: rows[::2], "only one class"),
        (lambda rows: [*rows[:3], '1,2,"sun,fern', *rows[3:]], "Line 4 .* opens a quote"),
        (lambda rows: [*rows[:3], '1,2,"sun,fern', *rows[3:], '1,2,sun",fern'], "Line 4 .* opens a quote"),
        (lambda rows: [*rows, *["1,2,3"] * 15], "except on lines 42, 43"),
        (lambda rows: [rows[0] + ",notes", *rows[1:]], "Line 1 .* names 5 columns"),
        (lambda rows: ["size\tkind", "1,200\ta", "950\tb"], "line 2 .* thousands or decimals"),
    ],
)
def test_refusals_name_the_cause(read, plants, change, message):
    with pytest.raises(MlpError, match=message):
        read(change(plants), target="kind")


@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 30), ("MAX_COLUMNS", 3), ("MAX_CELLS", 100)])
def test_limits(read, plants, monkeypatch, limit, value):
    monkeypatch.setattr(records, limit, value)
    with pytest.raises(MlpError, match="limit"):
        read(plants, target="kind")


def test_a_format_that_is_not_read_is_refused_with_advice(save):
    with pytest.raises(MlpError, match="as CSV"):
        read_table(save("[]", "rows.json"), print)


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("width", [2, 3, 12])
def test_an_all_numeric_pandas_header_is_not_an_example(save, index, width):
    values = np.random.default_rng(0).normal(size=(30, width)).round(3)
    table = read_table(save(pd.DataFrame(values).to_csv(index=index)), print)
    np.testing.assert_allclose(table.cells.to_numpy()[:, -width:], values)


@pytest.mark.parametrize(
    ("first", "row", "has_header"),
    [
        ("sky,wind,play", lambda n: f"{['sun', 'rain'][n % 2]},{['low', 'high'][n % 3 % 2]},no", True),
        ("sun,low,no", lambda n: f"{['sun', 'rain'][n % 2]},{['low', 'high'][n % 3 % 2]},no", False),
        ("2019,2020,kind", lambda n: f"{n}.5,{n * 3},{'ab'[n % 2]}", True),
        (",sky,wind", lambda n: f"{n + 1},sky{n},wind{n}", True),
        ("400.5,410.5,420.5,430.5", lambda n: f"0.{n},1.{n},0.{n},2.{n}", True),
        ("1.5,7.5,rare", lambda n: f"{n % 3}.5,{n % 9}.5,{'ab'[n % 2]}", False),
        ("x,1,label", lambda n: f"{n}.5,{n * 3},{n % 2}", True),
        ("0,1,2", lambda n: f"{n % 3},{n % 2},{n % 4}", False),
        ("oops,2.5,7.5,a", lambda n: f"{n}.5,{n}.1,{n}.2,{'ab'[n % 2]}", False),
        ("?,?,a", lambda n: f"{n}.5,{n}.1,{'ab'[n % 2]}", False),
        ("a,,,", lambda n: f"{'ab'[n % 2]},{n}.5,{n}.1,{n}.2", False),
    ],
)
def test_header_or_example(save, first, row, has_header):
    assert read_table(save([first, *map(row, range(30))]), print).has_header == has_header


def test_the_user_has_the_last_word_on_the_header(save, plants):
    assert len(read_table(save(plants), print, header=False).cells) == 41
    assert read_table(save(plants[1:]), print, header=True).names[2] == "sun"


def test_gaps(save):
    rows = ["size,answer,zone", "1.5,None,EU", "-,+,NA", "?,-,AS", "#N/A,NA,EU", "-999.0,?,AS", "inf,,x"]
    warnings = []
    cells = with_gaps(read_table(save([*rows[:-1], "inf,,AS"]), warnings.append).cells, ("-999",))
    assert cells["size"].isna().tolist() == [False, True, True, True, True, True]
    assert cells["answer"].dropna().tolist() == ["None", "+", "-"]
    assert cells["zone"].notna().all()
    assert warnings == ["'size' is infinite on line 7; that counts as a gap."]


def test_a_word_far_down_a_long_column_of_numbers(read):
    rows = [f"{n % 97}.5,{'ab'[n % 2]}" for n in range(300_000)]
    rows[-5] = "broken,a"
    dataset = read(["size,label", *rows])
    assert dataset.features == 1
    assert "'broken' on line 299997" in dataset.warnings[-1]


slow_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@slow_fixtures
@given(st.lists(st.text('ab ,;"\t|', min_size=1).map(lambda t: f"x{t}y"), min_size=4, max_size=9), st.data())
def test_whatever_csv_writes_is_read_back(save, words, data):
    written = io.StringIO()
    rows = [(number / 2, word, number) for number, word in enumerate(words)]
    writer = csv.writer(written, delimiter=data.draw(st.sampled_from(",;\t")))
    writer.writerows([("size", "word", "count"), *rows])
    cells = read_table(save(written.getvalue()), print).cells
    assert cells.to_numpy().tolist() == [[size, " ".join(word.split()), count] for size, word, count in rows]


@slow_fixtures
@given(
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 200), st.text(',;\t\n\r" .-#e1é\0', max_size=6)))
)
def test_a_damaged_table_gives_a_dataset_or_our_own_error(read, plants, damage):
    text = "\n".join(plants)
    for start, length, junk in damage:
        text = text[:start] + junk + text[start + length :]
    try:
        dataset = read(text, target="4")
    except MlpError:
        return
    assert np.isfinite(dataset.train.inputs).all()
