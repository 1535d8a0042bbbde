"""The published datasets, their recipes and their metric."""

import gzip
import math
import shutil

import numpy as np
import pandas as pd
import pytest

import mlp_tui
from mlp_tui import datasets, paths
from mlp_tui.errors import MlpError
from mlp_tui.problem.ams import ams
from mlp_tui.problem.dataset import Part
from mlp_tui.readers.named import NAMED

pytestmark = pytest.mark.filterwarnings("ignore:This is not the published")
STAND_INS = {"higgsml": "sample-10k.csv.gz", "dimuon": "stand-in-2010.csv.gz"}


@pytest.fixture
def place(shared):
    """Copy a dataset's files to where a user would put them by hand."""

    def place(name):
        source = NAMED[name]
        source.folder.mkdir(parents=True)
        for file in source.checksums:
            shutil.copyfile(shared / "tables" / name / STAND_INS.get(name, file), source.folder / file)
        return name

    return place


def test_a_missing_dataset_names_the_command_that_gets_it():
    with pytest.raises(MlpError, match="mlp-tui datasets download banknote"):
        datasets.load("banknote")


def test_shipped_datasets():
    assert datasets.load("penguins").classes == ("Adelie", "Chinstrap", "Gentoo")
    X, y, X_test, y_test = datasets.arrays("mnist", balanced=True)
    assert (X.shape, X_test.shape, X.max()) == ((2000, 784), (1000, 784), 1)
    assert (set(np.bincount(y)), set(np.bincount(y_test))) == ({200}, {100})


def test_fashion_mnist_has_mnists_layout_and_its_own_classes():
    shutil.copytree(paths.ASSETS / "mnist", NAMED["fashion_mnist"].folder)
    dataset = datasets.load("fashion_mnist")
    assert (dataset.classes[1], dataset.inputs.shape, len(dataset.test)) == ("Trouser", (28, 28), 10_000)


def test_another_table_under_a_datasets_name_is_refused():
    NAMED["titanic"].folder.mkdir(parents=True)
    shutil.copyfile(paths.ASSETS / "penguins.csv", NAMED["titanic"].folder / "titanic.csv")
    with pytest.raises(MlpError, match="not titanic as published"):
        datasets.load("titanic")


def test_titanic_has_the_published_inputs_and_level(place, shared):
    dataset = datasets.load(place("titanic"))
    for part, name in ((dataset.train, "x_train.csv"), (dataset.test, "x_test.csv")):
        published = np.loadtxt(shared / "tables" / "titanic" / name, delimiter=",", skiprows=1)
        np.testing.assert_allclose(part.inputs, published[:, 1:], atol=1e-6)
    reports = [mlp_tui.train("titanic", seed=seed).report for seed in range(1, 11)]
    assert reports[0]["layers"] == [12, 8, 4, 1]
    assert reports[0]["baseline_accuracy"] == pytest.approx(0.5866, abs=1e-4)
    assert np.median([report["test_accuracy"] for report in reports]) >= 0.795


@pytest.mark.parametrize(
    ("name", "train", "test", "low", "high"),
    [
        ("banknote", (916, 4), 300, 0.933, 0.980),
        ("wine_quality", (2000, 11), 957, 0.532, 0.573),
        ("covertype", (4000, 54), 2000, 0.600, 0.639),
        ("higgsml", (4000, 30), 2000, 0.75, 0.8),
        ("dimuon", (1614, 16), 540, 0.73, 0.83),
    ],
)
def test_balanced_subsets_reach_the_published_range(place, name, train, test, low, high):
    X, y, X_test, y_test = datasets.arrays(place(name), balanced=True)
    assert (X.shape, len(y_test)) == (train, test)
    hidden = (300, 200, 100) if name == "higgsml" else (64, 32)
    scores = [
        mlp_tui.MLPClassifier(hidden, epochs=5, seed=seed).fit(X, y).score(X_test, y_test)
        for seed in range(20)
    ]
    assert low <= np.median(scores) <= high


def test_higgs_mlp_reports_ams_and_says_that_a_sample_is_one(place):
    report = mlp_tui.train(place("higgsml"), recipe="higgs_mlp", balanced=True).report
    assert report["parameters"] == 89_802
    assert 2 < report["ams"] < 3.5
    assert "not the published higgsml" in report["warnings"][0]


def test_the_whole_higgs_file_is_split_by_its_own_sets():
    frame = pd.DataFrame({"DER_a": [1, 3, -999, 2, 5, 7, 9], "Weight": [1.0, 20, 2, 30, 3, 40, 4]})
    frame = frame.assign(Label=list("sbsbsbs"), KaggleSet=list("tttbvvu"))
    NAMED["higgsml"].folder.mkdir(parents=True)
    (NAMED["higgsml"].folder / next(iter(NAMED["higgsml"].checksums))).write_bytes(
        gzip.compress(frame.to_csv(index=False).encode())
    )
    dataset = datasets.load("higgsml")
    assert dataset.train.inputs.ravel().tolist() == [-1, 1, 0]
    for part in (dataset.train, dataset.test):
        np.testing.assert_allclose(np.bincount(part.labels, part.weights), [90, 10])


def test_dimuon_classes_include_their_ends_and_hide_the_mass():
    names = [name + muon for muon in "12" for name in ("E", "px", "py", "pz", "pt", "eta", "phi", "Q")]
    frame = pd.DataFrame(np.random.default_rng(0).random((32, 16)), columns=names)
    NAMED["dimuon"].folder.mkdir(parents=True)
    frame = frame.assign(type1="G", M=[2.8, 3.4, 3.41, 9, 11, 59.9, 60, 120] * 4)
    frame.to_csv(NAMED["dimuon"].folder / "Dimuon_DoubleMu.csv", index=False)
    dataset = datasets.load("dimuon")
    assert np.bincount(dataset.train.labels).tolist() == [6, 6, 6]
    assert dataset.encoding.feature_names == tuple(names)


def test_xor_net():
    report = mlp_tui.train("xor", recipe="xor_net").report
    assert (report["parameters"], report["test_accuracy"]) == (12, 1)


def test_ams():
    labels = np.array([1] * 10 + [0] * 10, np.int32)
    part = Part(np.empty((20, 0)), labels, np.where(labels, 69.2, 41_100))
    signal = np.linspace(1, 0, 20)
    assert ams(signal, part.labels, part.weights, share=1) == pytest.approx(1.08, abs=0.005)
    assert ams(signal, part.labels, part.weights, share=0) == 0
    best_three = math.sqrt(2 * (217.6 * math.log(1 + 20.76) - 207.6))
    for outputs in (signal, signal[:, None], np.stack([1 - signal, signal], axis=1)):
        assert ams(outputs, part.labels, part.weights) == pytest.approx(best_three)
