import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, ShuffleSplit, cross_val_score

import mlp_tui
from mlp_tui import MlpError, TableClassifier, TableRegressor, paths

FOLDS = ShuffleSplit(2, test_size=0.3, random_state=0)


@pytest.fixture(scope="module")
def penguins():
    return pd.read_csv(paths.ASSETS / "penguins.csv")


def test_a_messy_table_goes_through_validation_searches_and_inspection(penguins):
    X, y = penguins.drop(columns="species"), penguins.species
    assert cross_val_score(TableClassifier(epochs=20), X, y, cv=FOLDS, scoring="roc_auc_ovr").min() > 0.98
    search = GridSearchCV(TableClassifier(epochs=20), {"rate": [1e-6, 0.01]}, cv=FOLDS).fit(X, y)
    assert search.best_params_ == {"rate": 0.01}
    found = permutation_importance(search.best_estimator_, X, y, n_repeats=2, random_state=0)
    assert X.columns[found.importances_mean.argmax()] == "bill_length_mm"


def test_the_regressor_saves_a_model_for_the_command(cli, penguins):
    weighed = penguins.dropna(subset="body_mass_g")
    X, y = weighed.drop(columns="body_mass_g"), weighed.body_mass_g
    regressor = TableRegressor(epochs=20, random_state=3).fit(X, y)
    assert regressor.score(X, y) > 0.8 and list(regressor.feature_names_in_) == list(X)
    regressor.save("mass.mlp")
    assert np.array_equal(mlp_tui.load("mass.mlp").predict(X.iloc[:, ::-1]), regressor.predict(X.to_numpy()))
    assert cli("predict", "mass.mlp", paths.ASSETS / "penguins.csv").out.count("\n") == 345
    assert np.array_equal(
        pickle.loads(pickle.dumps(regressor)).predict(X), clone(regressor).fit(X, y).predict(X)
    )


@pytest.mark.parametrize("classes", [[10, 2], [True, False], ["1", "01"], ["a", "A"], ["NA", "none"]])
def test_labels_come_back_as_they_were_given(classes):
    sides = np.arange(120) % 2
    X, y = pd.DataFrame({"size": np.random.default_rng(0).normal(4 * sides)}), np.array(classes)[sides]
    answers = TableClassifier(epochs=30).fit(X, y).predict(X)
    assert answers.dtype == y.dtype and (answers == y).mean() > 0.9


def test_weights_steer_and_a_refused_fit_changes_nothing(penguins):
    X, y = penguins[["year", "sex"]], penguins.species
    classifier = TableClassifier(epochs=20).fit(X, y, sample_weight=np.where(y == "Chinstrap", 50, 1))
    assert (classifier.predict(X) == "Chinstrap").mean() > 0.9
    assert (
        TableClassifier(epochs=20, class_weight={"Gentoo": 50}).fit(X, y).predict(X) == "Gentoo"
    ).mean() > 0.9
    with pytest.raises(MlpError):
        classifier.fit(X.assign(more=1), y.mask(y.index == 3))
    assert classifier.n_features_in_ == 2 and (classifier.predict(X) == "Chinstrap").mean() > 0.9


def test_every_kind_of_sparse_matrix_is_a_table():
    rows = np.random.default_rng(0).integers(3, size=(40, 3))
    estimator = TableClassifier(members=1, epochs=2).fit(sparse.dok_array(rows), np.arange(40) % 2)
    assert np.array_equal(
        estimator.predict_log_proba(sparse.dok_array(rows)), np.log(estimator.predict_proba(rows))
    )
