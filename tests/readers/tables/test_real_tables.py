"""Other people's files, read as their authors meant."""

import numpy as np
import pytest

import mlp_tui
from mlp_tui.cells.opening import read_table
from mlp_tui.options import Options
from mlp_tui.readers.tables.load import load_table


@pytest.mark.parametrize(
    ("name", "target", "rows", "classes", "numbers", "categories", "named"),
    [
        ("semicolons-decimal-commas.csv", "species", 344, 3, 5, 2, ""),
        ("r-row-names.csv", "especie", 344, 3, 5, 2, ""),
        ("ids-dates-free-text.csv", "Species", 344, 3, 6, 4, ""),
        ("id-gives-away-label.csv", "Species", 150, 3, 4, 0, ""),
        ("tabs-no-header.txt", "8", 210, 3, 7, 0, ""),
        ("no-header-question-marks.csv", "24", 300, 2, 26, 0, ""),
        ("title-rows-repeated-header.csv", "Classes", 243, 2, 12, 0, "line 171"),
        ("label-first.data", None, 178, 3, 13, 0, "Predicting 'column 1'"),
        ("latin-1.csv", "Sexe", 490, 2, 2, 0, "PdsNonEviscéré"),
        ("misspelt-labels.csv", "variety", 150, 4, 4, 0, "'Versicolour'"),
        ("spaces-decimal-commas.txt", "5", 120, 3, 4, 0, ""),
    ],
)
def test_messy_file(shared, name, target, rows, classes, numbers, categories, named):
    dataset = load_table(shared / "messy" / name, Options(target=target))
    roles = [column.role for column in dataset.columns]
    assert len(dataset.train) + len(dataset.test) == rows
    assert (len(dataset.classes), roles.count("number"), roles.count("category")) == (
        classes,
        numbers,
        categories,
    )
    assert named in " ".join(dataset.warnings) if named else not dataset.warnings


@pytest.mark.parametrize(
    ("name", "gaps"),
    [
        ("semicolons-decimal-commas.csv", 19),
        ("no-header-question-marks.csv", 1605),
        ("tabs-no-header.txt", 0),
    ],
)
def test_missing_cells(shared, name, gaps):
    assert read_table(shared / "messy" / name, print).cells.isna().to_numpy().sum() == gaps


def test_the_start_of_the_real_dimuon_file(shared):
    cells = read_table(shared / "tables" / "dimuon" / "first-25-rows.csv", print).cells
    assert (cells.shape, cells.loc[2, "px1"], cells.loc[2, "M"]) == ((25, 21), -9.5104, 17.4922)


def test_the_four_pandas_files(shared):
    folder = shared / "tables" / "titanic"
    files = {"labels": "y_train.csv", "test": "x_test.csv", "test_labels": "y_test.csv"}
    options = {option: folder / name for option, name in files.items()}
    report = mlp_tui.train(folder / "x_train.csv", recipe="titanic", **options).report
    assert (report["layers"], report["train_examples"], report["test_examples"]) == ([12, 8, 4, 1], 712, 179)
    assert report["test_accuracy"] > 0.77


def test_kaggles_raw_file(shared):
    path = shared / "tables" / "titanic" / "kaggle-train.csv"
    scores = [
        mlp_tui.train(path, target="Survived", seed=seed).report["test_accuracy"] for seed in range(1, 11)
    ]
    assert np.median(scores) >= 0.8


@pytest.mark.parametrize(
    ("name", "target", "kind"),
    [("titanic/titanic.csv", "survived", "random"), ("wine_quality/winequality-red.csv", "quality", "group")],
)
def test_passengers_coincide_but_wines_were_copied(shared, name, target, kind):
    assert load_table(shared / "tables" / name, Options(target=target)).split.kind == kind


def test_alive_does_not_give_survived_away(shared):
    with pytest.warns(UserWarning, match="'alive' repeats the label"):
        model = mlp_tui.train(shared / "tables" / "titanic" / "titanic.csv", target="survived")
    assert 0.75 < model.report["test_accuracy"] < 0.9
