"""Which column is the target, which are features, and why."""

import numpy as np
import pandas as pd
import pytest

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.readers.tables.load import DoubtfulTarget, load_rows, load_table, preview_columns

ROWS = 240
RANDOM = np.random.default_rng(0)
KINDS = RANDOM.choice(["cat", "dog"], ROWS)
SIZES = RANDOM.normal(size=ROWS).round(3)


def with_column(name, values, **options):
    frame = pd.DataFrame({name: values, "size": SIZES, "kind": KINDS})
    return load_rows(frame, Options(target="kind", **options))


def with_labels(labels, **options):
    sizes = np.random.default_rng(1).normal(size=len(labels))
    return load_rows({"size": sizes, "kind": labels}, Options(target="kind", **options))


@pytest.mark.parametrize(
    ("name", "values", "role", "why"),
    [
        ("n", range(1, ROWS + 1), "dropped", "row index"),
        ("n", RANDOM.permutation(ROWS), "dropped", "row index"),
        ("Unnamed: 0", RANDOM.permutation(9000)[:ROWS], "dropped", "row index"),
        ("customerID", RANDOM.integers(0, 9000, ROWS), "dropped", "an id"),
        ("sample", np.arange(ROWS) % 80, "dropped", "serial"),
        ("case", RANDOM.integers(530_000, 535_000, ROWS), "dropped", "an id"),
        ("who", [f"P{n}" for n in range(ROWS)], "dropped", "names or ids"),
        ("site", ["north"] * ROWS, "dropped", "constant"),
        ("spare", [None] * ROWS, "dropped", "empty"),
        ("seen", [f"{n % 9 + 1}/1/2024" for n in range(ROWS)], "date", "dates"),
        ("seen", pd.date_range("2024-01-01", periods=8).repeat(30), "date", "dates"),
        ("said", [f"it was said {n % 120} times" for n in range(ROWS)], "dropped", "free text"),
        ("barks", np.where(KINDS == "dog", "yes", "no"), "dropped", "repeats the label"),
        ("code", (KINDS == "dog") * 1, "dropped", "repeats the label"),
        ("barks", np.where(KINDS == "dog", "x", None), "dropped", "repeats the label"),
        ("Weight", (KINDS == "dog") + RANDOM.random(ROWS) / 2, "dropped", "gives the label away"),
        ("weight", (KINDS == "dog") + RANDOM.random(ROWS) * 2, "number", "numbers"),
        ("price", RANDOM.integers(100_000, 900_000, ROWS), "number", "numbers"),
        ("day", np.arange(ROWS) % 30 + 1, "number", "numbers"),
        ("humid", RANDOM.integers(0, 100, ROWS), "number", "numbers"),
        ("number of rooms", RANDOM.integers(1, 9, ROWS), "number", "numbers"),
        ("shop_id", RANDOM.integers(1, 5, ROWS), "category", "4 codes"),
        ("children", RANDOM.choice(["0", "1", "2", "3+"], ROWS), "category", "4 categories"),
        ("member", RANDOM.random(ROWS) > 0.5, "category", "2 categories"),
        ("userid", RANDOM.integers(0, 9000, ROWS), "dropped", "an id"),
        ("Patient", RANDOM.integers(0, 60, ROWS), "dropped", "the groups"),
        ("Postcode", RANDOM.choice([10115, 20095, 80331], ROWS), "category", "3 codes"),
        ("NO", RANDOM.integers(0, 400, ROWS), "number", "numbers"),
        ("Atomic number", RANDOM.integers(1, 118, ROWS), "number", "numbers"),
        ("age", [n if n > 30 else "Not saying" for n in RANDOM.integers(18, 70, ROWS)], "number", "missing"),
        ("age", RANDOM.choice(["<50", ">50"], ROWS), "category", "2 categories"),
        ("logged", [f"9:{n // 60:02}:{n % 60:02}" for n in range(ROWS)], "dropped", "times"),
        ("Jahr", np.arange(ROWS) + 1780, "number", "numbers"),
        ("paid", [f"{n} {('EUR', 'USD')[n % 2]}" for n in range(ROWS)], "dropped", "amounts in eur and usd"),
        (
            "paid",
            [f"{('SEK', 'JPY')[n % 2]} {n * n % 97}" for n in range(ROWS)],
            "dropped",
            "amounts in SEK and ¥",
        ),
        ("mass", [f"{n % 50} {('kg', 'lb')[n % 2]}" for n in range(ROWS)], "dropped", "amounts in kg and lb"),
        ("seat", [f"{n}{'AB'[n % 2]}" for n in RANDOM.integers(30, size=ROWS)], "category", "categories"),
        ("disk", RANDOM.choice(["256 GB", "512 GB", "1 TB"], ROWS), "category", "3 categories"),
        ("ticked", RANDOM.choice(["x", ""], ROWS), "category", "there or not"),
    ],
)
def test_guessed_role(name, values, role, why):
    column = with_column(name, values).columns[0]
    assert column.role == role
    assert why in column.why


def test_six_digits_under_a_name_are_a_measurement():
    rows = {"size": SIZES, "pressure": RANDOM.integers(99_000, 104_000, ROWS), "kind": KINDS}
    assert load_rows(rows, Options(target="kind")).features == 2


def test_every_guess_can_be_overruled():
    assert with_column("n", range(ROWS), number=("n",)).features == 2
    assert with_column("code", (KINDS == "dog") * 1, category=("1",)).features == 2
    assert with_column("rooms", np.arange(ROWS) % 3, drop=("ROOMS",)).features == 1


def test_columns_may_be_listed_with_commas(read, plants):
    assert read(plants, target="kind", drop=("place, 2",)).encoding.feature_names == ("height",)


def test_a_column_that_alone_decides_the_class_is_kept_and_named():
    dataset = with_column("score", (KINDS == "dog") + RANDOM.random(ROWS) / 2)
    assert dataset.features == 2
    assert "'score' alone decides the class" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": ("kind",)}, "two roles"),
        ({"drop": ("n",), "number": ("n",)}, "two roles"),
        ({"drop": ("colour",)}, "no column 'colour'. Its columns are 'n', 'size', 'kind'"),
        ({"drop": ("size",)}, "No column is left"),
        ({"number": ("n",)}, "should hold numbers"),
        ({"weight": "size", "category": ("n",)}, "not 0 or more"),
    ],
)
def test_choices_that_cannot_work(options, message):
    with pytest.raises(MlpError, match=message):
        with_column("n", [f"P{n}" for n in range(ROWS)], **options)


def test_too_many_categories():
    rows = {"word": [f"w{n // 2}" for n in range(4000)], "kind": [0, 1] * 2000}
    with pytest.raises(MlpError, match="limit is 1,000 categories"):
        load_rows(rows, Options(target="kind", category=("word",)))


def test_a_doubtful_target_lists_the_candidates_and_can_still_be_previewed(save, plants):
    path = save(["height,seeds,class,kind", *plants[1:]])
    with pytest.raises(DoubtfulTarget, match="--target") as caught:
        load_table(path, Options())
    assert caught.value.candidates == ("class", "kind", "height", "seeds")
    roles = [column.role for column in preview_columns(path, Options())[0]]
    assert roles == ["number", "number", "category", "category"]
    assert preview_columns(path, Options(target="kind"))[0][3].role == "target"


def test_a_target_that_is_named_as_one_is_taken_and_announced(read, plants):
    dataset = read(["height,seeds,Label,kind", *plants[1:]])
    assert dataset.classes == ("forêt", "shade", "sun")
    assert dataset.warnings[0].startswith("Predicting 'Label'")


@pytest.mark.parametrize("values", [SIZES, RANDOM.integers(18, 70, ROWS)])
def test_a_continuous_target_is_a_quantity(values):
    assert with_labels(values).target.task == "number"


def test_a_count_is_a_quantity_and_uneven_classes_are_not():
    assert with_labels(np.random.default_rng(0).poisson(5, 500)).target.task == "number"
    sizes = [245, 44, 15, 15, 13, 25, 3, 2, 9, 50, 4, 5, 22]
    assert len(with_labels(np.repeat(np.arange(1, 14), sizes)).classes) == 13


@pytest.mark.parametrize("labels", [[f"1.{n}" for n in range(1, 14)], [f"{n:03}" for n in range(5, 200, 5)]])
def test_many_codes_are_classes_as_written(labels):
    assert set(with_labels(labels * 10).classes) == set(labels)
    assert with_labels([f"{n / 20:.2f}" for n in range(40)] * 10).target.task == "number"


def test_the_only_columns_are_not_given_up():
    assert load_rows({"x": range(ROWS), "y": np.sin(np.arange(ROWS) / 9)}, Options(target="y")).features == 1
    dataset = load_rows({"barks": KINDS == "dog", "kind": KINDS}, Options(target="kind"))
    assert (dataset.features, len(dataset.warnings)) == (1, 1)
    assert "'barks' alone decides" in dataset.warnings[0]


def test_an_id_with_wide_gaps_is_dropped_from_a_table_sorted_by_class():
    ids = np.random.default_rng(0).geometric(0.005, ROWS).cumsum()
    rows = {"size": SIZES, "ref": ids, "kind": np.sort(KINDS)}
    assert load_rows(rows, Options(target="kind")).columns[1].role == "dropped"
    assert load_rows(rows | {"kind": KINDS}, Options(target="kind")).columns[1].role == "number"


def test_a_date_that_only_one_class_has_is_named():
    ended = np.where(KINDS == "dog", [f"2024-03-{n % 28 + 1:02}" for n in range(ROWS)], None)
    assert "'ended' alone decides the class" in with_column("ended", ended).warnings[0]


def test_classes_that_are_simply_far_apart_raise_no_alarm():
    apart = 20 * (KINDS == "dog")
    rows = {"length": SIZES + apart, "width": SIZES[::-1] + apart, "kind": KINDS}
    assert not load_rows(rows, Options(target="kind")).warnings


def test_many_numbered_classes_are_not_continuous():
    assert with_labels(np.arange(500) % 50).classes == tuple(map(str, range(50)))
    assert len(with_labels(np.arange(500) % 50 + 100, category=("kind",)).classes) == 50


def test_rare_respellings_are_merged_and_reported():
    dataset = with_labels(["not fire"] * 30 + ["fire"] * 30 + ["Not  Fire", "notfire", "FIRE"])
    assert dataset.classes == ("fire", "not fire")
    assert "The label 'FIRE' on row 62 was read as 'fire'." in dataset.warnings


def test_two_common_labels_stay_apart():
    assert with_labels(["a"] * 40 + ["A"] * 10 + ["b"] * 20).classes == ("A", "a", "b")


def test_a_misspelt_label_is_named_and_not_merged():
    dataset = with_labels(["grey"] * 30 + ["scarlet"] * 30 + ["scarlett"])
    assert len(dataset.classes) == 3
    assert "If it means 'scarlet'" in dataset.warnings[0]


def test_rows_without_a_label_are_left_out_and_named(read, plants):
    dataset = read([*plants[:3], "1.5,900,sun,?", *plants[3:]], target="kind")
    assert dataset.warnings == ("No label in 'kind' on line 4: left out.",)
    assert len(dataset.train) + len(dataset.test) == 40


def test_the_split_is_stratified_and_keeps_file_order():
    dataset = with_labels(["a"] * 80 + ["b"] * 20)
    assert np.bincount(dataset.test.labels).tolist() == [20, 5]
    first_class = np.random.default_rng(42).permutation(80)[:20]
    assert dataset.test.rows.index[:20].tolist() == sorted(first_class)
