"""Version 2 of the encoding: its formulas, its ramps, and its way for one row."""

import copy
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mlp_tui
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.arithmetic import Arithmetic
from mlp_tui.problem.encoder import encode_rows
from mlp_tui.problem.feature_notes import encoding_from_notes, encoding_to_notes
from mlp_tui.problem.ramps import ramped
from mlp_tui.readers.tables.load import load_rows
from mlp_tui.runs.run import Run

# As release 0.2 writes it. Every later one must read this.
STORED = json.loads("""{
"version": 2, "columns": ["size", "sex", "seen", "pressure", "kind"], "target": "kind", "weight": null,
"missing": [], "features": [
 {"kind": "number", "name": "size", "fill": 10.0, "centre": 10.0, "scale": 2.0, "squashed": true,
  "gaps": true, "extent": [6.0, 20.0], "knots": [6.0, 10.0, 20.0], "levels": [0.75, 0.25]},
 {"kind": "category", "name": "sex", "values": ["f", "m"], "flag": true},
 {"kind": "compound", "name": "seen", "form": "date", "day_first": true, "parts": [
  {"kind": "number", "name": "day", "fill": 0.0, "centre": 19754.0, "scale": 1.0},
  {"kind": "number", "name": "season sine", "fill": 0.0, "centre": 0.0, "scale": 1.0},
  {"kind": "number", "name": "weekday", "fill": 0.0, "centre": 0.0, "scale": 1.0}]},
 {"kind": "compound", "name": "pressure", "form": "pair", "parts": [
  {"kind": "number", "name": "second", "fill": 80.0, "centre": 80.0, "scale": 10.0}]}]}""")


def test_the_formulas():
    encoding = encoding_from_notes(STORED)
    assert encoding_to_notes(encoding) == STORED
    rows = {"size": [18, None], "sex": ["m", None], "seen": ["03/02/2024"] * 2, "pressure": ["120/90"] * 2}
    expected = [[2.4, 0, 0.125, 0.275, 1, 2, 0.5363, 5, 1], [0, 1, 0.125, -0.125, 0.5, 2, 0.5363, 5, 1]]
    np.testing.assert_allclose(encode_rows(encoding, rows, pytest.fail), expected, atol=1e-3)
    assert encoding.features[0].raw(2.4) == pytest.approx(18)
    assert encoding.plain_inputs == [0, 1, 4, 5, 6, 7, 8]
    assert encoding.places == {"size": [0, 1, 2, 3], "sex": [4], "seen": [5, 6, 7], "pressure": [8]}


@pytest.mark.parametrize("junk", [[1], ["a"], [3, 2, 1, 0], {}, float("nan")])
def test_any_damaged_field_gives_our_own_error(junk):
    for position, feature in enumerate(STORED["features"]):
        for key in feature:
            stored = copy.deepcopy(STORED)
            stored["features"][position][key] = junk
            with pytest.raises(MlpError, match="damaged"):
                encoding_from_notes(stored)


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(900, size=200), "D")
    columns = {
        "size": np.where(random.random(200) < 0.1, np.nan, random.lognormal(size=200)),
        "count": random.integers(9, size=200),
        "smoker": random.choice([1, 2], 200),
        "member": random.random(200) < 0.5,
        "town": random.choice(["Ayr", "Bath", "Cork", None], 200),
        "seen": days.strftime("%d.%m.%Y"),
        "pressure": [f"{100 + n % 71}/{60 + n % 37}" for n in range(200)],
    }
    return pd.DataFrame(columns).assign(y=random.integers(2, size=200))


def test_one_row_gives_the_same_bits_as_its_table(frame):
    dataset = ramped(load_rows(frame, Options(target="y")), 8)
    arithmetic, rows = Arithmetic(dataset.encoding), frame.iloc[dataset.train.positions].to_dict("records")
    np.testing.assert_array_equal(np.vstack([*map(arithmetic.plain_inputs, rows)]), dataset.train.inputs)
    few = frame.iloc[dataset.train.positions[:9]]
    np.testing.assert_array_equal(arithmetic.plain_inputs(few), dataset.train.inputs[:9])
    for odd in ({"size": "1,5"}, {"count": 900}, {"count": None}, {"town": "AYR"}, {"seen": "soon"}):
        assert arithmetic.plain_inputs(rows[0] | odd) is None


def test_one_row_needs_no_pandas(frame, tmp_path):
    mlp_tui.train(frame, target="y", epochs=1, output=tmp_path / "m.mlp")
    row = frame.dropna().to_dict("records")[0]
    code = f"import sys, mlp_tui; mlp_tui.load(sys.argv[1]).predict({row}); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "m.mlp"], check=False).returncode == 0


def test_ramps_are_centred_and_can_be_taken_off_again(frame):
    plain = load_rows(frame, Options(target="y"))
    dataset = ramped(plain, 8)
    kept = dataset.encoding.plain_inputs
    np.testing.assert_array_equal(dataset.test.inputs[:, kept], plain.test.inputs)
    np.testing.assert_allclose(np.delete(dataset.train.inputs, kept, axis=1).mean(axis=0), 0, atol=1e-4)
    assert [len(dataset.encoding.places[name]) for name in ("size", "smoker", "member")] == [10, 1, 1]
    assert set(dataset.train.inputs[:, dataset.encoding.places["smoker"][0]]) == {0, 1}
    assert ramped(dataset, 0).encoding == plain.encoding


def test_ramps_belong_to_the_recipe_table_and_leave_a_map_alone():
    def inputs(**options):
        return Run(Options("penguins", **options)).dataset.features

    assert inputs(ramps=8) > inputs(ramps=4) > inputs(ramps=0) == inputs(recipe="titanic")
    two = {"drop": "island,sex,year,body_mass_g,flipper_length_mm"}
    assert (inputs(**two), inputs(**two, inputs="product")) == (2, 3)
    with pytest.raises(MlpError, match="belongs to the recipe table"):
        inputs(ramps=4, recipe="titanic")
