import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from mlp_tui.problem.scores import accuracy_interval, class_scores, rmse_interval


@pytest.mark.parametrize("classes", [2, 5])
def test_scores_agree_with_scikit_learn(classes):
    generator = np.random.default_rng(classes)
    labels = generator.integers(classes, size=300)
    chances = generator.integers(1, 5, (300, classes)) + 2.0 * np.eye(classes)[labels]  # With many ties.
    chances /= chances.sum(axis=1, keepdims=True)
    guesses = chances.argmax(axis=1)
    scores = class_scores("abcde"[:classes], labels, guesses, chances, None)
    ranked = chances[:, 1] if classes == 2 else chances
    assert scores["test_auc"] == pytest.approx(metrics.roc_auc_score(labels, ranked, multi_class="ovr"))
    assert scores["test_balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(labels, guesses))
    assert scores["test_precision"] == pytest.approx(metrics.precision_score(labels, guesses, average=None))
    assert scores["test_recall"] == pytest.approx(metrics.recall_score(labels, guesses, average=None))


@pytest.mark.parametrize(("right", "rows"), [(0, 5), (43, 50), (86, 86)])
def test_the_accuracys_interval_is_wilsons(right, rows):
    expected = binomtest(right, rows).proportion_ci(method="wilson")
    assert accuracy_interval(np.arange(rows) < right, None) == pytest.approx(list(expected), abs=1e-6)


def test_the_rmses_interval_holds_the_truth_nineteen_times_in_twenty():
    errors = np.random.default_rng(0).normal(0, 3, (1000, 100))
    intervals = np.array([rmse_interval(each**2, None) for each in errors])
    assert 0.92 < ((intervals[:, 0] < 3) & (intervals[:, 1] > 3)).mean() < 0.98


def test_rows_of_one_subject_count_as_little_more_than_one():
    subjects = np.repeat(np.arange(20), 30)
    alike, unrelated = subjects < 14, np.random.default_rng(0).random(600) < 0.7
    assert accuracy_interval(alike, subjects) == pytest.approx(accuracy_interval(np.arange(20) < 14, None))
    assert accuracy_interval(unrelated, subjects) == pytest.approx(
        accuracy_interval(unrelated, None), abs=0.015
    )
