"""`mlp_tui.train` is the command as a function."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance

import mlp_tui
from mlp_tui import MlpError, paths
from mlp_tui.readers.catalogue import mnist_test

PENGUINS = paths.ASSETS / "penguins.csv"


@pytest.fixture(scope="module")
def penguins():
    return mlp_tui.train(PENGUINS, target="species", hidden=(64, 32))


def test_python_and_the_command_write_the_same_file(cli, home, penguins):
    penguins.save("python.mlp")
    report = cli(
        "train", PENGUINS, "--target", "species", "--hidden", "64,32", "--output", "cli.mlp", "--json"
    ).json
    assert Path("python.mlp").read_bytes() == Path("cli.mlp").read_bytes()
    assert penguins.report.keys() == report.keys() and penguins.report["history"] == report["history"]


def test_nothing_is_saved_unless_asked(home, tmp_path):
    assert mlp_tui.train("or").report["model"] is None and not list(tmp_path.iterdir())


def test_rows_may_be_a_frame_dicts_or_columns_in_any_order(penguins):
    frame = pd.read_csv(PENGUINS)
    answers, chances = penguins.predict(frame), penguins.predict_proba(frame)
    assert (answers == frame.species).mean() > 0.97
    assert np.allclose(chances.sum(axis=1), 1) and list(answers) == [
        penguins.classes[i] for i in chances.argmax(1)
    ]
    features = frame.drop(columns="species").iloc[:, ::-1]
    for rows in (features, features.to_dict("records"), features.to_dict("list")):
        assert np.array_equal(penguins.predict_proba(rows), chances)


def test_a_frame_trains_as_its_file_does(penguins):
    model = mlp_tui.train(pd.read_csv(PENGUINS), target="species", hidden=(64, 32))
    assert np.array_equal(model.network.parameters, penguins.network.parameters)


def test_summary_counts_each_layer():
    rows = [line.split() for line in mlp_tui.train("or").summary().splitlines()]
    assert rows[1:5] == [
        ["input", "2"],
        ["hidden", "1", "3", "sigmoid", "9"],
        ["output", "1", "sigmoid", "4"],
        ["total", "13"],
    ]


def test_images_may_be_flat_or_square_and_scaled_or_not():
    model, pixels = mlp_tui.load(paths.READER), mnist_test().test.inputs[:5]
    for images in (pixels, pixels.reshape(5, 28, 28), pixels / 255, pixels.astype(float), pixels.tolist()):
        assert list(model.predict(images)) == [7, 2, 1, 0, 4]
    assert list(model.predict(pixels[0].reshape(28, 28))) == [7]


def test_a_gate_with_one_output_gives_two_probabilities():
    model = mlp_tui.train("xor")
    chances = model.predict_proba([[1, 1], [0, 1], [1, 0], [0, 0]])
    assert chances[:, 1] == pytest.approx([0.038, 0.964, 0.977, 0.027], abs=0.001)
    assert np.allclose(chances.sum(axis=1), 1) and list(model.predict([0, 1])) == [1]


@pytest.mark.parametrize(
    "rows",
    [[[1, 2, 3]], [[1, np.nan]], [[1, 1e300]], [[1, 10**400]], [[1, 2], [3]], "rows.csv", None, [], {"a": 1}],
)
def test_rows_that_do_not_fit_are_refused(rows):
    for model in (
        mlp_tui.train("or"),
        mlp_tui.load(Path(__file__).parents[1] / "formats/samples/strokes.mlp"),
    ):
        with pytest.raises(MlpError):
            model.predict(rows)


def test_divergence_is_an_error_and_a_diagnosis_is_a_warning():
    with pytest.raises(MlpError, match="Diverged"):
        mlp_tui.train("penguins", rate=1e6)
    with pytest.warns(UserWarning, match="linearly separable"):
        mlp_tui.train("xor", recipe="perceptron")


def test_a_path_is_never_taken_for_a_name(cli):
    Path("xor").write_text("exemples 2; entrees 1; 0/1; 1/0;")
    assert mlp_tui.train(Path("xor")).network.inputs == 1


def test_save_replaces_a_network_or_an_empty_file_but_not_the_data(penguins, tmp_path):
    (tmp_path / "empty").touch()
    penguins.save(tmp_path / "empty")
    penguins.save(tmp_path / "empty")
    assert mlp_tui.load(tmp_path / "empty").classes == penguins.classes
    (tmp_path / "rows.csv").write_text("a,b\n1,2\n")
    with pytest.raises(MlpError, match="not a network"):
        penguins.save(tmp_path / "rows.csv")
    assert (tmp_path / "rows.csv").read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize("classes", [[0, 1], [False, True], ["0", "1"], [-1.0, 7.0], [0.5, 1.5]])
def test_labels_come_back_as_they_were_given(tmp_path, classes):
    sides = np.arange(200) % 2
    rows = pd.DataFrame({"size": np.random.default_rng(0).normal(4 * sides), "y": np.array(classes)[sides]})
    mlp_tui.train(rows, target="y", epochs=20, output=tmp_path / "m.mlp")
    assert (mlp_tui.load(tmp_path / "m.mlp").predict(rows) == rows.y).mean() > 0.9


def test_one_odd_picture_does_not_change_how_the_others_are_read():
    model, test = mlp_tui.load(paths.READER), mnist_test().test
    images = test.inputs[:1000] / 255
    images[-1, 0] = 2
    assert model.evaluate(images, test.labels[:1000])["test_accuracy"] > 0.98
    assert model.predict(images)[-1] == test.labels[999]


def test_test_rows_may_be_a_frame_and_a_model_prints_briefly_and_pickles():
    frame = pd.read_csv(PENGUINS)
    model = mlp_tui.train(frame[::2], target="species", test=frame[1::2], epochs=10)
    assert (model.report["test_examples"], model.report["split"]["kind"]) == (172, "given")
    assert model.evaluate(frame[1::2])["confusion"] == model.report["confusion"]
    assert len(repr(model)) < 120 and pickle.loads(pickle.dumps(model)).report == model.report


def test_scikit_learn_can_inspect_a_model(penguins):
    frame = pd.read_csv(PENGUINS)
    X = frame.drop(columns="species")
    found = permutation_importance(penguins, X, frame.species, n_repeats=2, random_state=0)
    assert X.columns[found.importances_mean.argmax()] == "bill_length_mm"


def test_a_model_takes_a_tables_file_and_a_run_is_loaded_by_name(cli, penguins):
    frame = pd.read_csv(PENGUINS)
    assert np.array_equal(penguins.predict(PENGUINS), penguins.predict(frame))
    assert penguins.evaluate(str(PENGUINS))["confusion"] == penguins.report["confusion"]
    cli("train", "or")
    assert list(mlp_tui.load("or-1").predict([[0, 0], [1, 0]])) == [0, 1]
    with pytest.raises(MlpError, match="Did you mean or-1"):
        mlp_tui.load("or1")


def test_the_command_admits_what_was_only_in_memory():
    assert mlp_tui.train(from_=mlp_tui.train("or"), epochs=1).report["command"].endswith("--from MODEL")
    frame = pd.read_csv(PENGUINS)
    model = mlp_tui.train(frame[::2], target="species", test=frame[1::2], epochs=1, members=1)
    assert model.report["command"].endswith("--test TABLE")


def test_compare_gives_what_the_command_prints(cli):
    def ranking(entries):
        return [(each["options"], each["mean"], list(each["runs"][1])) for each in entries]

    given = ("--target", "sex", "--epochs", 2, "--members", 1, "--seeds", 2, "--json")
    printed = cli("compare", PENGUINS, "--vary", "rate=0.001,0.02", *given).json
    returned = mlp_tui.compare(
        pd.read_csv(PENGUINS), vary={"rate": [0.001, 0.02]}, seeds=2, target="sex", epochs=2, members=1
    )
    assert ranking(returned) == ranking(printed) and returned[0]["runs"][0]["importance"]


@pytest.mark.parametrize("mistake", [{"vary": {"rate": 0.1}}, {"vary": "rate=1,2"}, {"seeds": 0}])
def test_compare_refuses_mistakes(mistake):
    with pytest.raises(MlpError):
        mlp_tui.compare("xor", **mistake)
