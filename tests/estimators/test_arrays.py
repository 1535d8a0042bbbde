import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_estimator

import mlp_tui
from mlp_tui import MLPClassifier, MlpError, MLPRegressor

X, Y = make_moons(200, noise=0.1, random_state=0)


def weights(classifier):
    return classifier.network_.parameters.tolist()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [MLPClassifier, MLPRegressor])
def test_scikit_learns_own_checks(estimator):
    statuses = [result["status"] for result in check_estimator(estimator(), on_skip=None)]
    assert statuses.count("passed") > 40


def test_a_search_in_two_processes():
    search = GridSearchCV(MLPClassifier(), {"rate": [1e-6, 0.3]}, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(X, Y).best_params_ == {"rate": 0.3}
    assert search.best_score_ > 0.95


def test_five_epochs_are_five_epochs():
    classifier = MLPClassifier(epochs=5).fit(X, Y)
    assert classifier.n_iter_ == len(classifier.loss_curve_) == 5
    assert classifier.loss_curve_[-1] < classifier.loss_curve_[0]
    assert classifier.validation_scores_ == []


def test_patience_stops_early_only_when_asked():
    noise = np.random.default_rng(0).integers(0, 2, len(X))
    classifier = MLPClassifier(epochs=500, validation=0.3, patience=3).fit(X, noise)
    assert classifier.n_iter_ == np.argmin(classifier.validation_loss_curve_) + 4 < 500


def test_partial_fit_carries_on_exactly_even_after_pickling():
    settings = {"momentum": 0.9, "shuffle": False, "epochs": 3}
    stepwise = MLPClassifier(**settings)
    for _ in range(3):
        stepwise = pickle.loads(pickle.dumps(stepwise.partial_fit(X, Y, classes=[0, 1])))
    whole = MLPClassifier(**settings).fit(X, Y)
    assert weights(stepwise) == weights(whole)
    assert stepwise.loss_curve_ == whole.loss_curve_


def test_partial_fit_accepts_one_class_at_a_time_but_no_stranger():
    classifier = MLPClassifier().partial_fit(X[:3], ["b"] * 3, classes=["b", "a"])
    assert classifier.classes_.tolist() == ["a", "b"]
    with pytest.raises(MlpError, match="not among the classes"):
        classifier.partial_fit(X[:1], ["c"])


@pytest.mark.parametrize("names", [(3, 70), (-1, 1), ("no", "yes"), (False, True), (0.0, 1.0)])
def test_every_form_of_the_same_data_gives_the_same_network(names):
    labels, plain = np.array(names)[Y], MLPClassifier(epochs=2).fit(X, Y)
    frame = pd.DataFrame(X, columns=["across", "up"])
    for rows, answers in ((X, labels), (frame, pd.Series(labels)), (X.tolist(), labels.tolist())):
        classifier = MLPClassifier(epochs=2).fit(rows, answers)
        assert weights(classifier) == weights(plain)
        assert classifier.predict(rows).tolist() == np.array(names)[plain.predict(X)].tolist()


def test_bytes_are_pixels_only_with_an_image_shape():
    small = (X * 2 + 4).astype(np.uint8)
    assert weights(MLPClassifier(epochs=1).fit(small, Y)) == weights(
        MLPClassifier(epochs=1).fit(small * 1.0, Y)
    )


def test_the_classic_mnist_network():
    mnist = mlp_tui.datasets.load("mnist")
    start = {"head": "sigmoid", "init": "uniform", "head_init": "uniform", "seed": 1, "image_shape": (28, 28)}
    classic = MLPClassifier(100, "sigmoid", loss="squared", rate=0.1, batch_size=1, epochs=1, **start)
    classic.fit(mnist.train.inputs, mnist.train.labels)
    assert classic.score(mnist.test.inputs, mnist.test.labels) == pytest.approx(0.9394, abs=2e-4)
    assert classic.predict_proba(mnist.test.inputs[:5]).sum(axis=1) == pytest.approx(1)


def test_a_saved_classifier_gives_the_same_answers(tmp_path):
    classifier = MLPClassifier(hidden=[5], epochs=3).fit(X, Y)
    classifier.save(tmp_path / "moons.mlp")
    np.testing.assert_array_equal(
        mlp_tui.load(tmp_path / "moons.mlp").predict_proba(X), classifier.predict_proba(X)
    )
    assert "27" in classifier.summary()


@pytest.mark.parametrize(
    ("settings", "message"), [({"rate": 1e6}, "diverged"), ({"activation": "gelu"}, "Choose from")]
)
def test_bad_settings_give_a_sentence(settings, message):
    with pytest.raises(MlpError, match=message):
        MLPClassifier(**settings).fit(X, Y)


def test_the_regressor_fits_a_quantity_in_its_own_units_and_saves_it(tmp_path):
    X = np.random.default_rng(0).normal(size=(300, 3))
    y = 1e5 + 4e3 * X[:, 0] * X[:, 1]
    regressor = MLPRegressor(validation=0.1).fit(X, y)
    assert regressor.score(X, y) > 0.9 and regressor.validation_scores_[-1] > 0.8
    regressor.save(tmp_path / "r.mlp")
    assert np.array_equal(mlp_tui.load(tmp_path / "r.mlp").predict(X), regressor.predict(X))


@pytest.fixture
def blobs():
    generator = np.random.default_rng(1)
    y = np.arange(200) % 2
    return generator.normal(size=(200, 4)) + 3 * y[:, None] * [1, -1, 0, 0], y


def test_a_saved_network_matches_a_frames_columns_by_name(tmp_path, blobs):
    frame = pd.DataFrame(blobs[0], columns=list("abcd"))
    MLPClassifier(epochs=40).fit(frame, blobs[1]).save(tmp_path / "c.mlp")
    model = mlp_tui.load(tmp_path / "c.mlp")
    assert (model.predict(frame.iloc[:, ::-1]) == blobs[1]).mean() > 0.95
    with pytest.raises(MlpError, match="'a'"):
        model.predict(frame.rename(columns={"a": "z"}))


@pytest.mark.parametrize("fault", ["nan", "diverges", "one class", "weights"])
def test_a_refused_fit_changes_nothing(blobs, fault):
    X, y = blobs
    classifier = MLPClassifier(epochs=5).fit(X, y)
    before, wider = classifier.predict_proba(X), np.hstack([X, X])
    wider = {"nan": wider * np.nan, "diverges": wider * 1e12}.get(fault, wider)
    with pytest.raises(MlpError):
        classifier.fit(wider, y * (fault != "one class"), -np.ones(200) if fault == "weights" else None)
    with pytest.raises(MlpError):
        classifier.partial_fit(X * np.nan, y)
    assert np.array_equal(classifier.predict_proba(X), before) and classifier.n_iter_ == 5


def test_sums_that_overflow_are_refused(blobs):
    with pytest.raises(MlpError, match="Row 2"):
        MLPClassifier(epochs=5).fit(*blobs).predict_proba([[0, 0, 0, 0], [3e38, -3e38, 3e38, 3e38]])


def test_an_image_shape_must_fit_and_may_name_one_channel(tmp_path):
    X, y = np.random.default_rng(0).integers(256, size=(40, 64)), np.arange(40) % 2
    MLPClassifier(epochs=1, image_shape=(8, 8, 1)).fit(X, y).save(tmp_path / "c.mlp")
    assert mlp_tui.load(tmp_path / "c.mlp").inputs.shape == (8, 8)
    for shape in ((8, 7), (4, 4, 4), 64):
        with pytest.raises(MlpError, match="image_shape"):
            MLPClassifier(epochs=1, image_shape=shape).fit(X, y)


def test_sparse_input_and_bagging_with_a_seed_for_each_member(blobs):
    X, y = blobs
    assert make_pipeline(OneHotEncoder(), MLPClassifier()).fit(X.round(), y).score(X.round(), y) > 0.9
    bag = BaggingClassifier(MLPClassifier(epochs=1), 3, bootstrap=False, random_state=0).fit(X, y)
    assert len({member.network_.parameters.tobytes() for member in bag.estimators_}) == 3


def test_sample_weight_steers(blobs):
    X, y = blobs[0][:, 2:], blobs[1]
    assert MLPClassifier(epochs=20).fit(X, y, np.where(y, 20, 1)).predict(X).mean() > 0.95
