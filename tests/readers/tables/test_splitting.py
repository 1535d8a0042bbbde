"""The split is chosen from the data. Each rule has tables that need it, and healthy twins that do not."""

import numpy as np
import pandas as pd
import pytest

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.splits import strata, stratified_split, validation_rows
from mlp_tui.readers.tables.load import load_rows
from tests.readers.tables.made_up import (
    DAYS,
    GROUPED,
    HEALTHY,
    TIMED,
    correlated,
    independent,
    series,
    shuffled,
    subjects,
    turning,
    with_effect,
)

SEEDS = range(2)


def load(frame, test=None, **options):
    return load_rows(frame, Options(target="y", **options), test)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", GROUPED)
def test_a_subjects_rows_stay_on_one_side(form, seed):
    frame = GROUPED[form](np.random.default_rng(seed))
    dataset, name = load(frame), frame.columns[5]
    assert (dataset.split.kind, name in dataset.split.why) == ("group", True)
    assert set(dataset.train.rows[name]).isdisjoint(dataset.test.rows[name])
    assert len(dataset.train) + len(dataset.test) == len(frame)
    assert 0.15 < len(dataset.test) / len(frame) < 0.35
    assert name not in dataset.encoding.places


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", TIMED)
def test_rows_in_time_order_are_tested_on_the_latest(form, seed):
    dataset = load(TIMED[form](np.random.default_rng(seed)))
    assert dataset.split.kind == "time"
    assert len(dataset.train) + len(dataset.test) == 400
    if "within each class" not in dataset.split.why:
        train, test = (
            part.rows.day.astype(str) if "day" in part.rows else part.positions
            for part in (dataset.train, dataset.test)
        )
        assert (train.max() < test.min(), len(test)) == (True, 100)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", HEALTHY)
def test_a_healthy_table_is_split_at_random(form, seed):
    frame = HEALTHY[form](np.random.default_rng(seed))
    dataset = load(frame)
    assert dataset.split.kind == "random", dataset.split.why
    labels = np.unique(frame.y, return_inverse=True)[1] if dataset.classes else strata(frame.y.to_numpy())
    np.testing.assert_array_equal(dataset.test.positions, stratified_split(labels)[1])


def test_recordings_are_grouped_by_the_stem_of_their_names():
    frame = subjects(np.random.default_rng(0))
    dataset = load(
        shuffled(frame.assign(who=[f"voice_{who}_{row % 8}" for row, who in enumerate(frame.who)]))
    )
    train, test = ({who[:-2] for who in part.rows.who} for part in (dataset.train, dataset.test))
    assert train.isdisjoint(test)


def test_a_dropped_column_still_groups():
    assert load(shuffled(subjects(np.random.default_rng(0))), drop="who").split.kind == "group"


def test_subjects_without_a_column_and_sorted_by_class_give_each_class_its_latest():
    frame = subjects(np.random.default_rng(0)).sort_values("y", kind="stable")
    dataset = load(frame.drop(columns="who"))
    assert np.bincount(dataset.test.labels).tolist() == [40, 40]
    assert set(frame.who.iloc[dataset.train.positions]).isdisjoint(frame.who.iloc[dataset.test.positions])


@pytest.mark.parametrize("columns", [2, 6])
@pytest.mark.parametrize(
    "copied",
    [
        lambda f: pd.concat([f] * 3),
        lambda f: f.loc[f.index.repeat(3)],
        lambda f: shuffled(pd.concat([f, f[:20]])),
    ],
)
def test_copies_do_not_straddle_the_split(copied, columns):
    frame = copied(independent(np.random.default_rng(0), 120, columns))
    dataset = load(frame.assign(id=range(len(frame))))
    assert "copies" in dataset.split.why
    assert set(map(bytes, dataset.train.inputs)).isdisjoint(map(bytes, dataset.test.inputs))


@pytest.mark.parametrize(
    ("count", "each", "noise"), [(40, 8, 0.1), (150, 2, 0.02), (60, 10, 0.2), (15, 100, 0.15)]
)
def test_near_copies_stay_together_without_any_column_or_order(count, each, noise):
    frame = shuffled(subjects(np.random.default_rng(0), count=count, each=each, noise=noise))
    dataset = load(frame.drop(columns="who"))
    assert "near copies" in dataset.split.why
    learned = frame.who.iloc[dataset.train.positions].value_counts() / each
    assert learned.reindex(frame.who.iloc[dataset.test.positions], fill_value=0).mean() < 0.05


def test_near_copies_are_found_among_columns_that_change():
    random = np.random.default_rng(0)
    frame = subjects(random, count=60, noise=0.1).drop(columns="who")
    frame[["pulse", "mood"]] = random.normal(size=(len(frame), 2))
    assert "near copies" in load(shuffled(frame)).split.why


def test_a_date_in_three_columns_orders_shuffled_rows():
    days = pd.DatetimeIndex(DAYS)
    frame = series(np.random.default_rng(0)).assign(Year=days.year, Month=days.month, Day=days.day)
    dataset = load(shuffled(frame))
    assert pd.to_datetime(dataset.test.rows[["Year", "Month", "Day"]]).min() == days[300]


def test_subjects_are_known_by_what_stays_the_same():
    random, owner = np.random.default_rng(0), np.arange(400) // 5
    fixed = {name: random.integers(40, 100, 80)[owner] for name in ("age", "height", "mass")}
    dataset = load(shuffled(independent(random).assign(**fixed, y=random.integers(2, size=80)[owner])))
    assert "80 groups with the same 'age', 'height'" in dataset.split.why
    assert dataset.train.rows.merge(dataset.test.rows, on=[*fixed]).empty
    assert dataset.features == 8


def test_copies_that_differ_in_a_stamp_stay_together():
    random = np.random.default_rng(0)
    frame = pd.concat([independent(random, 120)] * 3).assign(loaded=random.choice(DAYS, 360))
    dataset = load(frame)
    assert dataset.train.rows.merge(dataset.test.rows, on=["x0", "x1", "x2"]).empty


@pytest.mark.parametrize("spell", [lambda n: 5 * n, lambda n: f"{n // 60:02}:{n % 60:02}:00"])
def test_a_shuffled_series_is_put_in_order_by_a_counter_or_a_clock(spell):
    dataset = load(shuffled(series(np.random.default_rng(0)).assign(takt=[*map(spell, range(400))])))
    assert "close in 'takt'" in dataset.split.why
    assert dataset.train.times.max() <= dataset.test.times.min()


def test_a_dropped_date_still_orders():
    assert load(shuffled(turning(np.random.default_rng(0)).assign(day=DAYS)), drop="day").split.kind == "time"


def test_unnamed_subjects_stay_together_in_a_table_that_is_in_order_of_their_visits():
    frame = shuffled(subjects(np.random.default_rng(0), count=50, noise=0.1)).assign(day=DAYS)
    dataset = load(frame.drop(columns="who"))
    assert set(frame.who[dataset.train.positions]).isdisjoint(frame.who[dataset.test.positions])


def test_the_latest_customers_are_tested_only_if_the_table_changes():
    random = np.random.default_rng(0)
    columns = {"day": DAYS, "customer_id": random.integers(200, size=400)}
    changing, steady = (load(make(random).assign(**columns)) for make in (turning, independent))
    train, test = changing.train.rows, changing.test.rows
    assert set(train.customer_id).isdisjoint(test.customer_id)
    assert changing.test.positions.min() > 100 > steady.test.positions.min()


def test_an_id_beats_a_number_that_is_nearly_one():
    frame = subjects(np.random.default_rng(0), "id", int)
    assert "by 'id'" in load(frame.assign(days=(frame.id.clip(1) * 37) % 101)).split.why


def test_near_copies_of_only_some_rows_stay_together():
    random = np.random.default_rng(0)
    frame = independent(random, 600, 6)
    again = frame[:150].assign(x0=frame.x0[:150] + 0.01)
    dataset = load(shuffled(pd.concat([frame, again])))
    assert dataset.train.rows.merge(dataset.test.rows, on=["x1", "x2", "x3"]).empty


def test_a_shop_that_recurs_every_day_is_no_copy():
    shops = {"day": DAYS[:100].repeat(4), "shop": [*"abcd"] * 100, "size": [5, 1, 9, 3] * 100}
    dataset = load(pd.DataFrame(shops).assign(y=np.random.default_rng(0).random(400) < 0.1))
    assert dataset.test.positions.tolist() == [*range(300, 400)]


@pytest.mark.parametrize("seed", SEEDS)
def test_only_a_table_that_changes_gets_a_wider_interval(seed):
    random = np.random.default_rng(seed)
    tests = [load(make(random).assign(day=DAYS)).test for make in (series, turning, independent)]
    assert [test.drifting for test in tests] == [True, True, False]
    assert tests[2].groups is None
    assert load(series(random), series(random)).test.drifting


def test_one_years_season_is_learned_without_the_day_itself():
    random = np.random.default_rng(0)
    summer = HEALTHY["a summer in one year"](random)
    trend = summer.assign(y=pd.to_datetime(summer.day).dt.dayofyear + random.normal(0, 30, 400))
    assert "day: day" not in load(summer).encoding.feature_names
    assert "day: day" in load(trend).encoding.feature_names
    assert load(trend).split.kind == "time"


def test_a_mistyped_quantity_is_not_among_the_latest_rows_tested():
    frame = correlated(np.random.default_rng(0)).assign(day=DAYS)
    frame.loc[390, "y"] = 9999
    assert load(frame).test.positions.tolist() == [*range(300, 390), *range(391, 400)]


def test_an_id_with_wide_steps_is_known_by_its_even_spacing():
    random = np.random.default_rng(0)
    ids, incomes = random.integers(1, 2000, 400).cumsum(), random.choice(400_000, 400, replace=False)
    places = load(shuffled(independent(random).assign(ref=ids, income=incomes))).encoding.places
    assert ("ref" in places, "income" in places) == (False, True)


@pytest.mark.parametrize(("rows", "slips", "named"), [(80, 2, True), (400, 20, True), (400, 50, False)])
def test_a_flag_that_nearly_is_the_label_is_named(rows, slips, named):
    frame = independent(np.random.default_rng(0), rows)
    flag = (frame.y == "yes") ^ (np.arange(rows) < slips)
    assert ("'closed'" in "".join(load(frame.assign(closed=flag)).warnings)) == named


def test_the_column_of_the_groups_is_not_called_a_leak():
    assert not load(subjects(np.random.default_rng(0))).warnings


def test_a_series_that_was_appended_to_itself():
    dataset = load(pd.concat([series(np.random.default_rng(0))] * 2))
    assert dataset.split.kind == "time"
    assert set(map(bytes, dataset.train.inputs)).isdisjoint(map(bytes, dataset.test.inputs))


def test_the_user_has_the_last_word():
    random = np.random.default_rng(0)
    assert load(subjects(random), split="random").split.kind == "random"
    assert load(independent(random), split="time", test_share=0.1).test.positions.tolist() == [
        *range(360, 400)
    ]
    dataset = load(with_effect(random, ["a", "b", "c", "d"]), group="KIND")
    assert dataset.test.rows.kind.nunique() == 1
    assert len(load(independent(random), test_share=0.5).test) in (199, 200, 201)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "group"}, "Name one with --group"),
        ({"split": "time", "group": "site"}, "Give one of them"),
        ({"group": "site"}, "only one value"),
        ({"group": "y"}, "is the target"),
    ],
)
def test_splits_that_cannot_work(options, message):
    with pytest.raises(MlpError, match=message):
        load(independent(np.random.default_rng(0)).assign(site="north"), **options)


def test_test_rows_that_are_training_rows_are_refused():
    frame = independent(np.random.default_rng(0))
    for train, test in ((frame, frame), (frame[:300], frame), (pd.concat([frame] * 3), frame[:50])):
        with pytest.raises(MlpError, match="are training rows"):
            load(train, test)
    natural = HEALTHY["few distinct rows"](np.random.default_rng(0))
    assert not load(natural[:300], natural[300:]).warnings


@pytest.mark.parametrize("members", [1, 8])
def test_validation_rows_follow_the_same_rule(members):
    def held_back(part):
        return validation_rows(part.labels, part.groups, part.times, 0.125, members, seed=1)

    train = load(subjects(np.random.default_rng(0))).train
    folds = held_back(train)
    assert len(np.unique(np.concatenate(folds))) == sum(map(len, folds)) >= 24 * members
    for rows in folds:
        assert set(train.groups[rows]).isdisjoint(np.delete(train.groups, rows))
    folds = held_back(load(TIMED["dates"](np.random.default_rng(0))).train)
    assert folds[0].max() == 299
    assert all((np.diff(rows) == 1).all() and len(rows) in (37, 38) for rows in folds)
