"""Columns as people write them become features, and the codes that resemble them do not."""

import warnings

import numpy as np
import pandas as pd
import pytest

import mlp_tui
from mlp_tui.options import Options
from mlp_tui.readers.tables.load import load_rows

ROWS = 300
RANDOM = np.random.default_rng(3)
HIGH, LOW = RANDOM.integers(90, 180, ROWS), RANDOM.integers(50, 110, ROWS)
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(RANDOM.integers(0, 10**8, ROWS), "s")
OTHERS = pd.DataFrame({"a": RANDOM.normal(size=ROWS), "y": RANDOM.integers(2, size=ROWS)})


def read(cells):
    dataset = load_rows(OTHERS.assign(cell=list(cells)), Options(target="y"))
    return dataset.columns[-1], dataset.warnings


def pairs(form):
    return [form.format(high, low) for high, low in zip(HIGH, LOW, strict=True)]


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        (pairs("{}-{}"), "pair"),
        (pairs("({}.5, -{}.25)"), "pair"),
        (pairs("555-{}{}"), "dropped"),
        (pairs("{}-0{}"), "dropped"),
        ([f"{100 + row // 3}-{row % 3 + 1}" for row in range(ROWS)], "dropped"),
        ([f"{high // 5 * 5}-{high // 5 * 5 + 4}" for high in HIGH], "category"),
        (DAYS.strftime("%Y%m").astype(int), "date"),
        (DAYS.strftime("%Y%m%d%H%M%S").astype(int), "date"),
        (HIGH * 37 + LOW + 196_000, "number"),
        ([f"{day.day} {['janv.', 'août', 'déc.'][day.month % 3]} 2021" for day in DAYS], "date"),
        ([f"Set-{10 + low % 4}" for low in LOW], "category"),
        (DAYS.strftime("%I:%M %p"), "number"),
        ([f"{low}{'ABCDEF'[high % 6]}" for high, low in zip(HIGH, LOW, strict=True)], "dropped"),
        ([[high, low, 1] for high, low in zip(HIGH.tolist(), LOW.tolist(), strict=True)], "dropped"),
    ],
    ids=lambda value: value if isinstance(value, str) else str(value[0]),
)
def test_roles(cells, role):
    assert read(cells)[0].role == role


def test_a_short_year_that_may_be_first_is_named():
    assert "year last" in read(DAYS.strftime("%y-%m-%d"))[1][0]
    assert not read(DAYS.strftime("%d-%m-%y"))[1]


def test_a_target_in_thousands_is_scored_as_it_was_learned():
    rows = OTHERS.assign(a=HIGH + LOW / 3, y=[f"{high}K" if high < 170 else f"0.{high}M" for high in HIGH])
    with warnings.catch_warnings(action="ignore"):
        model = mlp_tui.train(rows[:200], target="y", members=1, epochs=20)
        assert 1000 < model.evaluate(rows[200:][HIGH[200:] < 170])["test_rmse"] < 15_000


def test_thousands_and_millions_share_one_scale():
    values = [f"€{high}K" if high < 135 else f"€{high / 100}M" for high in HIGH]
    assert read(values)[0].why == "numbers from 90000 to 1.77e+06"
    assert read(f"{high}K" for high in HIGH)[0].why == "numbers from 90 to 177"  # Kelvin, perhaps.
    with warnings.catch_warnings(action="ignore"):
        model = mlp_tui.train(OTHERS.assign(value=values), target="y", members=1, epochs=10)
    assert "value" in model.inputs.names
    short, full = (model.predict_proba({"a": 0.0, "value": value}) for value in ("€0.1M", 100_000))
    assert np.array_equal(short, full)


def trained_on(cells):
    with warnings.catch_warnings(action="ignore"):
        return mlp_tui.train(OTHERS.assign(cell=cells), target="y", members=1, epochs=2)


def test_a_time_is_read_as_it_was_learned_or_refused():
    model = trained_on(DAYS.strftime("%H:%M"))
    answers = model.predict_proba([{"a": 0, "cell": time} for time in ("14:10", "14:10:00", "2:10 PM")])
    assert (answers == answers[0]).all()
    with pytest.raises(mlp_tui.MlpError, match="learned it in 'h:mm:ss'"):
        trained_on(DAYS.strftime("%H:%M:%S")).predict({"a": 0, "cell": "14:10"})


def test_a_date_from_another_era_is_named_and_a_later_one_is_not():
    model = trained_on(DAYS)
    with pytest.warns(UserWarning, match="'cell' is '1900-01-01' on row 0, decades from"):
        model.predict({"a": 0, "cell": "1900-01-01"})
    with warnings.catch_warnings(action="error"):
        assert len(model.predict({"a": [0], "cell": ["2030-01-01"]})) == 1
