"""What people write in cells, and files too short to show their own form."""

import numpy as np
import pandas as pd
import pytest

from mlp_tui.cells.opening import read_table
from mlp_tui.options import Options
from mlp_tui.problem.encoder import encode_cells
from mlp_tui.problem.inputs import Columns
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.tables.for_model import read_for_model
from mlp_tui.readers.tables.load import load_for_model, load_rows

AMOUNTS = np.arange(60) * 37 % 53 + 1
KINDS = ["cat", "dog"] * 30


def trained(columns, **options):
    return load_rows({"kind": KINDS} | columns, Options(target="kind", **options))


def inputs_of(path, encoding):
    return encode_cells(encoding, read_for_model(path, encoding, Options(), print).cells)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (lambda n: f"(${n}.00)" if n % 2 else f"${n}.00", lambda n: -n if n % 2 else n),
        (lambda n: f"R$ {n},50", lambda n: n + 0.5),
        (lambda n: f"USD {n}", lambda n: n),
        (lambda n: f"{n},20,000", lambda n: n * 100_000 + 20_000),
        (lambda n: f"{n} hours" if n > 1 else "1 hour", lambda n: n),
        (lambda n: f"{n} sq ft", lambda n: n),
        (lambda n: "<15" if n < 15 else "50+" if n > 50 else str(n), lambda n: min(max(n, 15), 50)),
        (lambda n: f"2:{n:02}", lambda n: 120 + n),
        (lambda n: f"1:{n:02}:30", lambda n: 3630 + 60 * n),
        (lambda n: pd.Timedelta(minutes=n), lambda n: 60 * n),
    ],
)
def test_amounts_however_written(written, value):
    ours, clean = (trained({"amount": [form(int(n)) for n in AMOUNTS]}) for form in (written, value))
    assert ours.encoding == clean.encoding
    np.testing.assert_array_equal(ours.train.inputs, clean.train.inputs)


def test_points_between_thousands_in_a_file_without_decimals(save):
    rows = [f"{f'{n * 450:,}'.replace(',', '.')};a" for n in AMOUNTS]
    assert read_table(save(["income;kind", *rows]), print).cells["income"].tolist() == list(AMOUNTS * 450)


@pytest.mark.parametrize(("mark", "classes"), [("0", ("-999", "0", "1")), ("-999", ("0", "1"))])
def test_a_mark_for_gaps_spares_the_usual_labels(save, mark, classes):
    frame = pd.DataFrame({"dose": [int(mark), 5, 5, 9] * 15, "kind": [0, 1, -999] * 20})
    dataset = load_rows(frame, Options(target="kind", missing=(mark,)))
    assert dataset.classes == classes
    assert 5 < dataset.encoding.features[0].fill < 9
    path = save(["dose,kind", f"{mark},0"])
    part = load_for_model(path, dataset.inputs, Classes(classes), Options())
    assert (part.inputs[:, 1].tolist(), part.labels.tolist()) == ([1], [classes.index("0")])


def test_a_word_as_the_mark_among_decimal_commas():
    dataset = trained({"dose": ["1,5", "n.d.", "n.d."] * 19 + ["2,5"] * 3}, missing=("N.D.",))
    assert 1.5 < dataset.encoding.features[0].fill < 2.5


@pytest.mark.parametrize(
    "lines",
    [
        ["size (cm),mass,zone", "1.25,1200,NA"],
        ["size (cm);mass;zone", "1,25;1200;na"],
        ["size (cm);mass;zone", "1.250;1200;NA"],
        ["size (cm)\tmass\tzone", "1,250\t1.200\tNA"],
        ["size (cm),mass,zone", '"1,250",1200,NA'],
        ["size..cm.,mass,zone", "1.25,1200,NA"],
        ["size (cm),mass,zone", "cm,g,-", "1.25,1200,NA"],
        ["size (cm),mass,zone", "–,–,–", "1.25,1200,NA"],
    ],
)
def test_one_row_is_read_as_in_training(save, lines):
    encoding = trained(
        {"size (cm)": AMOUNTS / 10, "mass": AMOUNTS * 90, "zone": ["AS", "EU", "NA"] * 20}
    ).encoding
    expected = Columns(encoding).encode([[1.25, 1200, "NA"]])
    assert expected[0, 2:].tolist() == [0, 0, 1]
    np.testing.assert_array_equal(inputs_of(save(lines), encoding), expected)


def test_a_word_is_a_category_in_one_column_and_a_gap_in_another(save):
    encoding = trained({"size": AMOUNTS / 10, "zone": ["AS", "EU", "NA"] * 20}).encoding
    inputs = inputs_of(save(["size;zone", "NA;NA", "1,5;EU"]), encoding)
    np.testing.assert_array_equal(inputs, Columns(encoding).encode([[None, "NA"], [1.5, "EU"]]))


@pytest.mark.parametrize(
    ("names", "lines", "rows"),
    [
        (["body mass"], ["Body mass", "1,5", "2,5"], [[1.5], [2.5]]),
        (["2019", "2020"], ["2020,2019", "1,2"], [[2, 1]]),
    ],
)
def test_names_that_the_model_knows_make_a_header(save, names, lines, rows):
    encoding = trained(dict.fromkeys(names, AMOUNTS / 10)).encoding
    np.testing.assert_array_equal(inputs_of(save(lines), encoding), Columns(encoding).encode(rows))


def test_known_categories_make_a_first_row_an_example(save):
    encoding = trained({"coat": ["red", "grey", "tan"] * 20, "home": ["farm", "flat", "flat"] * 20}).encoding
    rows = [["red", "farm"], ["grey", "flat"], ["grey", "flat"]]
    np.testing.assert_array_equal(
        inputs_of(save(list(map(",".join, rows))), encoding), Columns(encoding).encode(rows)
    )


def test_the_answer_none_survives_pandas(read, save):
    lines = ["sport,kind", *(f"{['None', 'Some', 'Much'][n % 3]},{kind}" for n, kind in enumerate(KINDS))]
    encoding = read(lines, target="kind").encoding
    np.testing.assert_array_equal(
        Columns(encoding).encode(pd.read_csv(save(lines))), inputs_of(save(lines), encoding)
    )


def test_years_name_columns_even_among_values_like_them(save):
    rows = [f"land {n},{n * 90},{n * 70},{n * 80}," for n in AMOUNTS]
    assert read_table(save(["Country,1990,1995,2000,2005", *rows]), print).names[1] == "1990"


@pytest.mark.parametrize("later", ["", "7.5"])
def test_first_rows_with_empty_ends_are_examples(save, later):
    rows = ["tea,yes,", "milk,no,", *[f"tea,no,{later}", f"milk,yes,{later}"] * 10]
    table = read_table(save(["drink,likes,extra", *rows]), print)
    assert (table.names, len(table.cells)) == (["drink", "likes", "extra"], 22)


def test_row_names_with_holes_are_no_feature(read):
    frame = pd.DataFrame({"size": AMOUNTS / 10, "kind": KINDS}, index=np.arange(60) ** 2)
    assert read(frame.to_csv(), target="kind").encoding.feature_names == ("size",)


@pytest.mark.parametrize("target", [0, 1, 2])
def test_a_frames_numbered_columns_keep_their_numbers(target):
    frame = pd.DataFrame(np.column_stack([AMOUNTS % 2, AMOUNTS % 3, AMOUNTS % 5]))
    dataset = load_rows(frame, Options(target=str(target)))
    assert len(dataset.classes) == frame[target].nunique()
    np.testing.assert_array_equal(
        Columns(dataset.encoding).encode(frame), Columns(dataset.encoding).encode(frame.to_numpy())
    )


def test_categories_that_alone_decide_the_class_are_named():
    dataset = trained({"sound": ["purr", "bark", "mew", "growl"] * 15})
    assert "'sound' alone decides the class" in dataset.warnings[0]
