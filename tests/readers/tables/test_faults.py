"""Tables that once gave a wrong score or a wrong answer in silence, each beside a healthy twin."""

import warnings

import numpy as np
import pandas as pd
import pytest

import mlp_tui
from mlp_tui.cells.dates import parse_date, spell_date
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem import encoder
from mlp_tui.readers.tables import load
from mlp_tui.runs.run import Run

ROWS = 400


@pytest.fixture
def random():
    return np.random.default_rng(7)


def dataset_of(columns, **options):
    return load.load_rows(pd.DataFrame(columns), Options(target="y", **options))


def trained(columns, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return mlp_tui.train(pd.DataFrame(columns), target="y", members=1, **options)


def accuracy(columns):
    return trained(columns).report["test_accuracy"]


def test_patients_score_as_new_patients_would_and_validate_apart(random):
    owner = np.arange(ROWS) // 5
    frame = pd.DataFrame(random.normal(size=(80, 6))[owner] + random.normal(0, 0.1, (ROWS, 6))).add_prefix(
        "x"
    )
    frame = frame.assign(patient=owner, y=random.integers(2, size=80)[owner])
    assert accuracy(frame) < 0.75 < 0.9 < trained(frame, split="random").report["test_accuracy"]
    run = Run(Options("TABLE", members=1, validation=0.2), dataset_of(frame))
    groups = run.dataset.train.groups
    assert set(groups[run.trainer.validation_rows]).isdisjoint(groups[run.trainer.order])


@pytest.mark.parametrize(("wild", "count"), [(9999, 2), (-1e12, 1), (9999, 40)])
def test_outliers_do_not_wreck_a_model(random, wild, count):
    temperature = random.normal(37, 1, ROWS).round(1)
    columns = {
        "temperature": temperature.copy(),
        "age": random.integers(20, 80, ROWS),
        "y": temperature > 37.3,
    }
    columns["temperature"][:count] = wild
    assert accuracy(columns) > 0.95 - count / ROWS
    assert 0.8 < dataset_of(columns).encoding.features[0].scale < 2


def test_a_mistyped_quantity_wrecks_neither_the_model_nor_its_score(random):
    size, age = random.normal(size=(2, ROWS))
    price = 200 + 30 * size + 20 * age + random.normal(0, 3, ROWS)
    price[:6] = 99_999
    columns = {"size": size, "age": age, "y": price}
    dataset = dataset_of(columns)
    assert "99999 on rows 0, 1" in dataset.warnings[0]
    assert len(dataset.train) + len(dataset.test) == ROWS
    model = trained(columns)
    assert model.report["test_rmse"] < 15
    assert model.predict({"size": 1.0, "age": 0.0})[0] == pytest.approx(230, abs=10)


def test_a_long_tail_is_left_as_it_is(random):
    dataset = dataset_of({"income": random.lognormal(size=ROWS), "y": random.lognormal(size=ROWS)})
    assert (dataset.warnings, dataset.target.bounds) == ((), ())


@pytest.mark.parametrize("name", ["serial", "编号"])
@pytest.mark.parametrize("step", [4, 900])
@pytest.mark.parametrize("way", [1, -1])
def test_a_rising_id_is_dropped(random, name, step, way):
    ids = random.integers(1, step, ROWS).cumsum()[::way]
    dataset = dataset_of({name: ids, "a": random.normal(size=ROWS), "y": np.arange(ROWS) > 200})
    assert list(dataset.encoding.places) == ["a"]


def test_an_id_is_dropped_in_a_shuffled_table_too(random):
    ids = random.permutation(random.integers(1, 5, ROWS).cumsum())
    assert list(dataset_of({"a": random.normal(size=ROWS), "ref": ids, "y": ids > 500}).encoding.places) == [
        "a"
    ]


@pytest.mark.parametrize(("mean", "deviation"), [(170, 10), (5000, 300), (400_000, 100_000)])
def test_a_measurement_that_the_table_is_sorted_by_is_kept(random, mean, deviation):
    sizes = np.sort(random.normal(mean, deviation, ROWS).astype(int))
    assert "size" in dataset_of({"size": sizes, "y": random.integers(2, size=ROWS)}).encoding.places


def test_a_near_leak_is_named_and_a_strong_feature_is_not(random):
    left = random.random(ROWS) < 0.3
    told = left ^ (np.arange(ROWS) < 6)
    price = random.normal(size=ROWS)
    for leak, y in (
        (told * random.uniform(5, 50, ROWS).round(2), left),
        (np.where(told, random.uniform(5, 50, ROWS), np.nan), left),
        (np.where(told, random.choice(["price", "moved", "other"], ROWS), "none"), left),
        (price * 1.2 + random.normal(0, 0.02, ROWS), price),
    ):
        assert "'refund' alone" in dataset_of({"refund": leak, "y": y}).warnings[0]
    assert not dataset_of({"fee": 2 * left + random.normal(size=ROWS), "y": left}).warnings
    assert not dataset_of({"fee": price + random.normal(0, 0.4, ROWS), "y": price}).warnings
    assert not dataset_of({"fee": price, "y": np.arange(ROWS) < 8}).warnings


def test_labels_and_categories_stay_as_written(cli, save):
    rows = [
        f"{['2.1', '2.10', '3.0'][n % 3]},{n * 7 % 11},{['007', '1.10', '007'][n % 3]}" for n in range(90)
    ]
    save(["version,minutes,branch", *rows])
    cli("train", "table.csv", "--target", "branch", "--category", "version", "--output", "m.mlp")
    answers = cli(
        "predict", "m.mlp", save(["version,minutes", "2.10,4", "2.1,4"], "new.csv")
    ).out.splitlines()
    assert [line.split(",")[:3] for line in answers[1:]] == [["2.10", "4", "1.10"], ["2.1", "4", "007"]]
    assert cli("evaluate", "m.mlp", "--json").json["test_accuracy"] == 1


@pytest.mark.parametrize(
    "written",
    [
        lambda days: days,
        lambda days: days.strftime("%d/%m/%Y"),
        lambda days: days.strftime("%b %d, %Y"),
        lambda days: days.strftime("%Y%m%d").astype(int),
        lambda days: (days - pd.Timestamp("1899-12-30")).days,
    ],
)
def test_a_date_gives_the_season_however_it_is_written(random, written):
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(1100, size=ROWS), "D")
    columns = {
        "arrival": written(days),
        "guests": random.integers(1, 6, ROWS),
        "y": days.month.isin([6, 7, 8]),
    }
    clean = dataset_of(columns | {"arrival": days.strftime("%Y-%m-%d")})
    np.testing.assert_array_equal(dataset_of(columns).train.inputs, clean.train.inputs)
    assert accuracy(columns) > 0.9


def test_a_date_gives_the_weekday_and_the_hour(random):
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(60 * 24 * 60, size=ROWS), "min")
    assert accuracy({"at": times, "y": (times.day_of_week > 4) | (times.hour < 8)}) > 0.88


def test_numbers_in_the_range_of_serial_dates_are_not_always_dates(random):
    columns = {
        "salary": random.integers(41_000, 44_000, ROWS),
        "miles": random.integers(20_000, 60_000, ROWS),
    }
    assert [each.role for each in dataset_of(columns | {"y": [0, 1] * 200}).columns[:2]] == ["number"] * 2


def test_both_numbers_of_a_pair_are_used(random):
    high, low = random.integers(100, 180, ROWS), random.integers(60, 110, ROWS)
    assert accuracy({"pressure": [*map("{}/{}".format, high, low)], "y": (high > 150) | (low > 95)}) > 0.9
    assert (
        dataset_of({"share": random.choice(["1/2", "1/4"], ROWS), "y": high > 150}).columns[0].role
        == "category"
    )


def test_a_count_is_used_whatever_its_name_and_a_serial_number_is_not(random):
    columns = {
        "visit_number": random.integers(1, 400, ROWS),
        "ticket_number": random.permutation(90_000)[:ROWS],
    }
    assert list(dataset_of(columns | {"y": [0, 1] * 200}).encoding.places) == ["visit_number"]


def test_a_gap_is_information(random):
    score, absent = random.normal(size=ROWS), random.random(ROWS) < 0.4
    columns = {"age": random.normal(size=ROWS), "y": absent ^ (random.random(ROWS) < 0.08)}
    assert accuracy(columns | {"score": np.where(absent, np.nan, score)}) > 0.85
    assert dataset_of(columns | {"score": score}).encoding.feature_names == ("age", "score")


@pytest.mark.parametrize(
    "cell",
    [
        *("2021-04-01 00:00:00+01", "2021-04-01 00:00:00,0 CEST", "1. 4. 2021", "2021.04.01.", "2021-Apr-01"),
        *("Thu Apr 1 00:00:00 2021", "20210401T000000", "04/2021", "Apr-21", "2021M04", "2021Q2", "Q2 2021"),
    ],
)
def test_dates_as_other_programs_write_them(cell):
    assert parse_date(cell, day_first=True) == parse_date("2021-04-01", day_first=True)


def test_a_week_begins_on_its_monday():
    assert spell_date(parse_date("2021-W05", day_first=True)) == "2021-02-01"


def test_no_rows_get_no_answers(random):
    frame = pd.DataFrame({"a": random.normal(size=40), "y": [0, 1] * 20})
    assert trained(frame, epochs=1).predict_proba(frame[:0]).shape == (0, 2)


def test_two_currencies_do_not_share_a_scale(random):
    amounts, columns = random.integers(20, 300, ROWS), {"a": random.normal(size=ROWS), "y": [0, 1] * 200}
    mixed = [f"${n}" if n % 2 else f"¥{n * 150}" for n in amounts]
    dataset = dataset_of(columns | {"price": mixed})
    assert "mixes the currencies $ and ¥" in dataset.warnings[0]
    assert (list(dataset.encoding.places), dataset.split.kind) == (["a"], "random")
    with pytest.raises(MlpError, match="mixes the currencies"):
        dataset_of(columns | {"y": mixed})
    dollars = dataset_of(columns | {"price": [f"${n}" if n % 2 else f"USD {n}" for n in amounts]})
    assert not dollars.warnings
    with pytest.raises(MlpError, match="is in '€', but the network learned it in '\\$'"):
        dollars.inputs.encode({"a": 0, "price": "€50"})


@pytest.mark.parametrize(
    ("usage", "mass", "message"),
    [
        (0.55, 4000, "'usage' was learned in percent"),
        ("55%", 40_000, "'mass' is 40000"),
        ("55%", 4.2, "'mass' is 4.2"),
        (None, 4000, "'usage' is empty"),
        ("55%", 6500, None),
        (55, 2500, None),
    ],
)
def test_a_column_far_from_what_was_learned_is_named(cli, random, tmp_path, usage, mass, message):
    percent = random.integers(100, size=ROWS)
    columns = {
        "usage": [f"{n}%" for n in percent],
        "mass": random.integers(3000, 6000, ROWS),
        "y": percent > 50,
    }
    model, row = (
        trained(columns, epochs=1, output=tmp_path / "m.mlp"),
        {"usage": usage, "mass": mass, "y": True},
    )
    pd.DataFrame([row]).to_csv("new.csv", index=False)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.predict(row)
    heard = [cli(verb, "m.mlp", "new.csv").err for verb in ("predict", "evaluate")]
    for notes in (*heard, "".join(str(warning.message) for warning in caught)):
        assert message in notes if message else not notes


def test_a_row_that_starts_with_average_is_answered(cli, save):
    save(["state,price,sold", *(f"{['Good', 'Average', 'Poor'][n % 3]},{n},{n > 40}" for n in range(90))])
    cli("train", "table.csv", "--target", "sold", "--epochs", 1, "--output", "m.mlp")
    for rows in (["Good,30", "Poor,50", "Average,40"], ["Average,30"]):
        assert len(cli("predict", "m.mlp", save(["state,price", *rows])).out.splitlines()) == 1 + len(rows)


def test_a_nominal_attribute_of_numbers_is_a_category(save):
    header = [
        "@relation r",
        "@attribute size numeric",
        "@attribute shade {1,2,3}",
        "@attribute class {a,b}",
        "@data",
    ]
    path = save([*header, *(f"{n * 7 % 19},{n % 3 + 1},{'ab'[n % 2]}" for n in range(40))], "t.arff")
    assert load.load_table(path, Options()).encoding.feature_names == (
        "size",
        "shade=1",
        "shade=2",
        "shade=3",
    )


def test_too_many_inputs_are_refused_before_any_row_is_encoded(random, monkeypatch):
    monkeypatch.setattr(encoder, "MAX_INPUT_VALUES", ROWS * 19)
    monkeypatch.setattr(load, "encode_cells", pytest.fail)
    with pytest.raises(MlpError, match="400 rows of 20 inputs"):
        dataset_of({"town": [f"town {n % 20}" for n in range(ROWS)], "y": random.integers(2, size=ROWS)})
