"""The split is chosen from the data. Each rule has tables that need it, and healthy twins that do not."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.splits import strata, stratified_split, validation_rows
from mlp_tui.readers.tables.load import load_rows

SEEDS = range(2)
DAYS = pd.date_range("2020-01-01", periods=400).strftime("%Y-%m-%d")


def load(frame, test=None, **options):
    return load_rows(frame, Options(target="y", **options), test)


def independent(random, rows=400, columns=5):
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(2)).add_prefix("x")
    return frame.assign(y=np.where(frame.x0 + random.normal(size=rows) > 0, "yes", "no"))


def shuffled(frame):
    return frame.sample(frac=1, random_state=0, ignore_index=True)


def subjects(random, name="who", spell="S{:03}".format, count=40, each=8, noise=0.2, lasting=True):
    owner = np.repeat(np.arange(count), each)
    values = random.normal(size=(count, 5))[owner] + noise * random.normal(size=(len(owner), 5))
    labels = random.permutation(count)[owner] % 2 if lasting else random.integers(2, size=len(owner))
    return pd.DataFrame(values.round(2)).add_prefix("x").assign(**{name: [*map(spell, owner)]}, y=labels)


def word(number):
    return "".join("aeioubcdfg"[int(digit)] for digit in f"{number * 37 % 1000:03}")


def series(random, rows=400, memory=0.95, columns=5):
    values = random.normal(size=(rows, columns + 1))
    for row in range(1, rows):
        values[row] += memory * values[row - 1]
    frame = pd.DataFrame(values[:, 1:].round(2)).add_prefix("x")
    return frame.assign(y=(values[:, 0] > np.median(values[:, 0])) * 1)


def correlated(random):
    size = random.normal(size=400)
    frame = pd.DataFrame((size[:, None] + 0.15 * random.normal(size=(400, 4))).round(2)).add_prefix("x")
    return frame.assign(y=(size + 0.3 * random.normal(size=400)).round(3))


def spiral(random):
    arm = np.repeat([1, -1], 200)
    turn = np.tile(np.linspace(0, 9, 200), 2)
    across, up = arm * turn * [np.cos(turn), np.sin(turn)] + random.normal(0, 0.2, (2, 400))
    return pd.DataFrame({"across": across, "up": up, "y": arm})


def with_effect(random, values, strength=1.0):
    """A column that shifts the label and one feature, as a town or an age would."""
    frame, codes = independent(random), random.integers(len(values), size=400)
    effect = strength * random.normal(size=len(values))[codes]
    labels = (effect + frame.x0 + random.normal(size=400) > 0) * 1
    return frame.assign(kind=np.array(values)[codes], x1=(frame.x1 + effect).round(2), y=labels)


def turning(random, rows=400):
    """No column drifts, but the rule passes from one to another."""
    frame, angle = independent(random, rows), np.linspace(0, 3, rows)
    return frame.assign(y=(frame.x0 * np.cos(angle) + frame.x1 * np.sin(angle) > 0) * 1)


def clusters(random, **options):
    seed = int(random.integers(1000))
    values, labels = make_classification(
        600, 8, n_informative=5, class_sep=2, shuffle=False, random_state=seed, **options
    )
    return pd.DataFrame(values).add_prefix("x").assign(y=labels)


def by_age(random, name, years):
    ages = random.random(400)
    dates = pd.Timestamp("2005-01-01") - pd.to_timedelta((ages * years * 365).astype(int), "D")
    return independent(random).assign(**{name: dates}, y=lambda f: f.x0 + 4 * ages > 2)


def by_kind(random):
    kinds = np.arange(400) // 50
    frame = independent(random)
    frame.iloc[:, :5] += 1.5 * random.normal(size=(8, 5))[kinds]
    return frame.assign(kind=[*map(word, kinds)], y=frame.x0 > frame.x0.median())


def passengers(random):
    """Many have no known age and paid the usual fare, and so look the same."""
    frame = pd.DataFrame({"age": random.integers(80, size=400), "fare": random.random(400).round(3)})
    frame = frame.assign(deck=random.choice([*"abc"], 400), y=random.integers(2, size=400))
    frame.loc[:59] = pd.DataFrame({"age": -1, "fare": np.arange(60) % 10 / 7, "deck": "d", "y": 0})
    return shuffled(frame)


GROUPED = {
    "named": lambda r: subjects(r, "patient_id"),
    "named, and nothing alike": lambda r: subjects(r, "Subject", int, 12, 30, noise=9, lasting=False),
    "codes": lambda r: shuffled(subjects(r)),
    "codes, only the label alike": lambda r: shuffled(subjects(r, noise=9)),
    "codes, only the features alike": lambda r: shuffled(subjects(r, lasting=False)),
    "words": lambda r: shuffled(subjects(r, spell=word)),
    "numbers": lambda r: shuffled(subjects(r, "编号", int)),
    "numbers, in blocks": lambda r: subjects(r, spell=int, noise=1.5),
    "long numbers, in pairs": lambda r: shuffled(
        subjects(r, spell=lambda n: 70_001 + 13 * n, count=150, each=2)
    ),
    "faint traits, and a label that may change": lambda r: shuffled(
        subjects(r, spell=int, count=200, noise=1.2).assign(y=lambda f: f.y ^ (r.random(1600) < 0.1))
    ),
    "eight numbers": lambda r: shuffled(subjects(r, spell=int, count=8, each=40)),
    "words, with many rows that are faintly alike": lambda r: shuffled(
        subjects(r, spell=word, each=30, noise=1)
    ),
    "few, with many rows": lambda r: shuffled(subjects(r, count=12, each=40)),
    "many": lambda r: shuffled(subjects(r, spell=int, count=16_000, each=5)),
    "a quantity": lambda r: shuffled(
        subjects(r).assign(y=np.repeat(r.normal(size=40), 8) + r.normal(0, 0.2, 320))
    ),
    "with dates": lambda r: subjects(r).assign(seen=np.tile(DAYS[:8], 40)),
}
TIMED = {
    "dates": lambda r: independent(r).assign(day=DAYS),
    "dates, newest first": lambda r: series(r).assign(day=DAYS)[::-1],
    "dates, shuffled": lambda r: shuffled(series(r).assign(day=DAYS)),
    "dates, shuffled, where only the rule changes": lambda r: shuffled(turning(r).assign(day=DAYS)),
    "dates, shuffled, where nothing changes": lambda r: shuffled(independent(r).assign(day=DAYS)),
    "dates, shuffled, beside births": lambda r: shuffled(by_age(r, "born", 60).assign(day=DAYS)),
    "numbered days, shuffled": lambda r: shuffled(turning(r).assign(day=np.arange(400) + 1000)),
    "four years": lambda r: independent(r).assign(year=np.arange(400) // 100 + 2020),
    "neighbours, in a few long runs of a class": lambda r: series(r).assign(y=np.arange(400) // 70 % 2),
    "shops whose sales differ widely": lambda r: subjects(r, count=10, each=40).assign(
        day=np.tile(DAYS[:40], 10), y=np.arange(400) // 40 + r.normal(0, 0.4, 400)
    ),
    "serial dates": lambda r: series(r).assign(date=np.arange(400) + 44_000),
    "seconds": lambda r: independent(r).assign(time=np.arange(400) / 4),
    "neighbours": series,
    "neighbours, one column": lambda r: series(r, columns=1),
    "neighbours, a quantity": lambda r: series(r).assign(y=r.normal(size=400).cumsum()),
    "neighbours, among noise": lambda r: independent(r).assign(**series(r, columns=2, memory=0.98)),
    "neighbours, through much noise": lambda r: series(r, memory=0.98).pipe(
        lambda f: f.assign(**(f.iloc[:, :5] + r.normal(0, 5, (400, 5))).round(2))
    ),
    "neighbours, beside a counter": lambda r: series(r).assign(wear=r.random(400).cumsum().round(2)),
    "dates, shuffled, where only the label drifts": lambda r: shuffled(
        independent(r).assign(y=series(r).y, day=pd.date_range("2020-01-01", periods=400, freq="h"))
    ),
    "shops over the same days, shuffled": lambda r: shuffled(
        independent(r).assign(day=DAYS[:40].repeat(10), shop=[*"abcdefghij"] * 40)
    ),
    "shops over the same days": lambda r: independent(r).assign(
        day=DAYS[:40].repeat(10), shop_id=[*range(10)] * 40
    ),
}
HEALTHY = {
    "plain": independent,
    "small": lambda r: independent(r, 45, 2),
    "sorted by class": lambda r: independent(r).sort_values("y"),
    "sorted by a feature": lambda r: independent(r).sort_values("x0"),
    "sorted by class and feature": lambda r: independent(r, columns=2).sort_values(["y", "x0"]),
    "sorted by one of several sizes": lambda r: correlated(r).sort_values("x0"),
    "sorted by the quantity": lambda r: correlated(r).sort_values("y"),
    "a grid": lambda r: pd.DataFrame(
        {"a": np.arange(400) // 20 / 2, "b": np.arange(400) % 20 / 2, "y": np.arange(400) % 20 > 7}
    ),
    "few distinct rows": lambda r: pd.DataFrame(r.integers(3, size=(400, 4))).assign(y=lambda f: f[0] > f[1]),
    "few distinct rows, in step": lambda r: (correlated(r) * 2).round().assign(y=lambda f: f.x0 > 0),
    "towns": lambda r: with_effect(r, [*map(word, range(30))]),
    "sorted by town": lambda r: with_effect(r, [*map(word, range(12))]).sort_values("kind"),
    "product codes": lambda r: with_effect(r, [f"P{n}" for n in range(25)]),
    "an age that decides": lambda r: independent(r).assign(
        age=r.integers(18, 80, 400), y=lambda f: f.age > 50
    ),
    "sorted by such an age": lambda r: independent(r).assign(
        age=np.sort(r.integers(18, 80, 400)), y=lambda f: f.age > 50
    ),
    "an hour that decides": lambda r: independent(r).assign(
        hour=r.integers(24, size=400), y=lambda f: f.hour % 3 == 0
    ),
    "a mass with its unit that decides": lambda r: independent(r, columns=1).assign(
        mass=[f"{n} kg" for n in r.integers(100, 190, 400)], y=lambda f: f.mass > "130"
    ),
    "a spiral, drawn in order": spiral,
    "whole sizes": lambda r: (correlated(r) * 12).round().assign(y=r.integers(2, size=400)),
    "a summer in one year": lambda r: independent(r).assign(
        day=r.choice(DAYS[:365], 400), y=lambda f: f.day.between("2020-06", "2020-09")
    ),
    "sorted by sex, which shows in everything": lambda r: (
        independent(r).iloc[:, :5] + np.arange(400)[:, None] // 200 * 1.5
    ).assign(sex=np.repeat(["f", "m"], 200), y=lambda f: f.x0 + f.x1),
    "sorted, beside a few dates": lambda r: (
        correlated(r).assign(joined=r.choice(DAYS[:12], 400)).sort_values("x0")
    ),
    "ids in no order": lambda r: independent(r).assign(id=r.permutation(400)),
    "twenty tight classes": lambda r: (
        subjects(r, count=20, each=20, noise=0.02).drop(columns="y").rename(columns={"who": "y"})
    ),
    "an age, its square and its tax": lambda r: independent(r).assign(
        age=r.integers(10, 90, 400),
        square=lambda f: f.age**2,
        tax=lambda f: f.age * 0.19,
        y=lambda f: f.age > 50,
    ),
    "clusters, one after another": clusters,
    "clusters of three classes, with stray labels": lambda r: clusters(r, n_classes=3, flip_y=0.1),
    "sorted by a kind that shows in everything": by_kind,
    "sorted by one of several close sizes": lambda r: (correlated(r)[:150]).sort_values(
        "x0", ascending=False
    ),
    "common rows that coincide": passengers,
    "a town that decides": lambda r: shuffled(subjects(r, "town", word)).assign(
        **independent(r, 320).drop(columns="y")
    ),
    "births, in another language": lambda r: by_age(r, "Geburtsdatum", 12),
    "births, under any name": lambda r: by_age(r, "d1", 60),
    "dates of hiring": lambda r: by_age(r, "hire_date", 12),
    "a date that most rows lack": lambda r: independent(r).assign(
        repaired=np.where(r.random(400) < 0.4, r.choice(DAYS, 400), None)
    ),
    "a duration named time": lambda r: independent(r).assign(time=r.integers(1, 300, 400)),
    "dates of joining": lambda r: independent(r).assign(joined=r.choice(DAYS, 400)),
    "births in order": lambda r: independent(r).assign(born=DAYS),
    "an id for each row": lambda r: independent(r).assign(patient_id=[f"P-{n}" for n in range(400)]),
}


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
