"""Encoding is fitted on training rows, stored with the model, and applied to anything."""

import copy
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.feature_notes import encoding_from_notes, encoding_to_notes
from mlp_tui.problem.inputs import Columns
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.tables.load import load_for_model

# As the first release wrote it. Every later one must read this.
STORED = {
    "version": 1,
    "features": [
        {"kind": "number", "name": "Size", "fill": 12.0, "centre": 10.0, "scale": 2.0},
        {"kind": "category", "name": "Place", "values": ["007", "shade", "sun"], "fill": None},
    ],
    "columns": ["Kind", "Id", "Size", "Place"],
    "target": "Kind",
    "weight": None,
    "missing": ["-999"],
}
ENCODING = encoding_from_notes(STORED)


def test_the_stored_form_round_trips():
    assert encoding_from_notes(json.loads(json.dumps(encoding_to_notes(ENCODING)))) == ENCODING
    assert ENCODING.feature_names == ("Size", "Place=007", "Place=shade", "Place=sun")
    assert encoding_from_notes(STORED | {"added later": 1}) == ENCODING


@pytest.mark.parametrize("junk", [[], [1], ["a", "a"], {}, True, float("nan"), 10**400])
def test_any_damaged_field_gives_our_own_error(junk):
    places = [((), key) for key in STORED if (key, junk) != ("missing", [])]
    places += [((number,), key) for number in (0, 1) for key in STORED["features"][number]]
    for feature, key in places:
        stored = copy.deepcopy(STORED)
        (stored["features"][feature[0]] if feature else stored)[key] = junk
        with pytest.raises(MlpError, match=r"damaged|newer"):
            encoding_from_notes(stored)


def test_listing_datasets_and_opening_an_encoding_need_no_pandas():
    code = "import sys, mlp_tui.problem.features, mlp_tui.datasets; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "rows",
    [
        [{"Size": 14, "Place": "sun"}],
        {"Size": 14.0, "Place": "sun"},
        {"place": ["SUN "], "other": [1], " size": ["14,0"]},
        pd.DataFrame({"Place": pd.Categorical(["sun"]), "Size": pd.array([14], "Int64")}),
        pd.Series({"Size": 14, "Place": "sun"}),
        [[14, "sun"]],
        [14, "sun"],
        np.array([[3, 14, "sun"]]),
        [["fern", 3, 14, "sun"]],
    ],
)
def test_rows_in_any_form(rows):
    inputs = Columns(ENCODING).encode(rows)
    assert inputs.tolist() == [[2, 0, 0, 1]]
    assert inputs.dtype == np.float32
    assert inputs.flags.c_contiguous


def test_gaps_and_unseen_categories():
    with pytest.warns(UserWarning, match="'moon' on row 0, unseen"):
        inputs = Columns(ENCODING).encode({"Size": [None, -999, 1e140], "Place": ["moon", None, 7]})
    assert inputs.tolist() == [[1, 0, 0, 0], [1, 0, 0, 0], [1e6, 1, 0, 0]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"Size": 1}], "lacks the column 'Place'"),
        ([[1]], "cannot be matched"),
        ([{"Size": "big", "Place": "sun"}], "should hold numbers"),
        ("rows.csv", "Give the rows themselves"),
        (7, "Give the rows as"),
    ],
)
def test_rows_that_do_not_fit(rows, message):
    with pytest.raises(MlpError, match=message):
        Columns(ENCODING).encode(rows)


def test_nothing_is_learned_from_test_rows(read, plants):
    before = read(plants, target="kind")
    for line in before.test.rows.index:
        plants[line - 1] = "999.5,,moon," + plants[line - 1].split(",")[-1]
    after = read(plants, target="kind")
    assert after.encoding == before.encoding
    np.testing.assert_allclose(np.median(after.train.inputs[:, :2], axis=0), 0, atol=1e-3)
    assert not after.test.inputs[:, 1:].any()


def test_shown_rows_encode_to_the_test_inputs_and_back(read, plants):
    dataset = read(plants, target="kind", drop=("place",))
    np.testing.assert_array_equal(Columns(dataset.encoding).encode(dataset.test.rows), dataset.test.inputs)
    across, _ = dataset.encoding.plane
    np.testing.assert_allclose(across.raw(dataset.test.inputs[:, 0]), dataset.test.rows["height"], rtol=1e-6)


def test_every_row_of_a_file_is_scored_in_the_models_classes(save):
    path = save(["PLACE;size;kind", "sun;14,5;Moss", "shade;-999;fern"])
    part = load_for_model(path, Columns(ENCODING), Classes(("fern", "moss")), Options())
    assert part.inputs.tolist() == [[2.25, 0, 0, 1], [1, 0, 1, 0]]
    assert part.labels.tolist() == [1, 0]
    with pytest.raises(MlpError, match="'Moss' on line 2"):
        load_for_model(path, Columns(ENCODING), Classes(("fern", "oak")), Options())


def test_a_test_file_replaces_the_split(read, save, plants):
    dataset = read(plants[:36], target="kind", test=str(save(plants[:1] + plants[36:], "test.csv")))
    assert (len(dataset.train), dataset.split.kind) == (35, "given")
    assert dataset.test.rows["seeds"].tolist() == [int(row.split(",")[1]) for row in plants[36:]]


BITS = [0, 0, 1] * 13 + [1]


@pytest.mark.parametrize(
    "labels",
    [
        "\n".join(map(str, BITS)),
        "\n".join(["dry soil", "wet soil"][bit] for bit in BITS),
        "wet\n" + "\n".join(map(str, BITS)),
        pd.DataFrame(BITS).to_csv(),
        pd.DataFrame(BITS).to_csv(index=False),
        pd.DataFrame({"wet": BITS}).to_csv(sep=" ", index_label="row"),
        pd.DataFrame({"tag": range(40), "wet": BITS})[::-1].to_csv(index=False),
    ],
    ids=["bare", "two words", "named", "pandas", "pandas without index", "spaces", "by id"],
)
def test_labels_in_a_file_of_their_own(read, save, labels):
    rows, others = (
        pd.DataFrame({"tag": range(40), 0: wave(range(40))}).to_csv(index=False) for wave in (np.sin, np.cos)
    )
    files = {"labels": str(save(labels, "y.csv")), "test": str(save(others, "x.csv"))}
    dataset = read(rows, test_labels=files["labels"], **files)
    assert dataset.train.labels.tolist() == dataset.test.labels.tolist() == BITS
    assert dataset.features == 1


def test_labels_that_do_not_line_up_are_refused(read, save, plants):
    with pytest.raises(MlpError, match=r"40 rows, but .* 38 labels"):
        read(plants, labels=str(save(["a", "b"] * 19, "y.csv")))
    with pytest.raises(MlpError, match="Mend line 3"):
        read([*plants[:2], "1,2", *plants[2:]], labels=str(save(["a", "b"] * 20, "y.csv")))
