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


def coverage(intervals, truths):
    low, high = np.array(intervals).T
    return ((low <= truths) & (truths <= high)).mean()


@pytest.mark.parametrize(("shape", "rmse"), [("normal", 1), ("laplace", 2**0.5)])
def test_the_rmses_interval_holds_the_truth_nineteen_times_in_twenty(shape, rmse):
    errors = getattr(np.random.default_rng(0), shape)(size=(1000, 60))
    assert 0.93 < coverage([rmse_interval(each**2, None) for each in errors], rmse) < 0.99


def test_it_does_so_with_five_subjects_too():
    random, subjects = np.random.default_rng(0), np.arange(100) // 20
    errors = 0.8 * random.normal(size=(500, 5))[:, subjects] + 0.6 * random.normal(size=(500, 100))
    assert coverage([rmse_interval(each**2, subjects) for each in errors], 1) > 0.9


def test_the_intervals_of_a_drifting_series_hold_for_the_rows_that_follow():
    random, stretches = np.random.default_rng(0), np.arange(120) // 10
    errors = 0.04 * random.normal(size=(300, 360)).cumsum(axis=1) + random.normal(size=(300, 360))
    hits, squares = errors < 0.7, errors**2
    for interval, values, later in (
        (accuracy_interval, hits, hits[:, 120:].mean(axis=1)),
        (rmse_interval, squares, squares[:, 120:].mean(axis=1) ** 0.5),
    ):
        steady, drifting = (
            coverage([interval(each[:120], stretches, wide) for each in values], later)
            for wide in (False, True)
        )
        assert steady < 0.8 < 0.85 < drifting  # These errors wander without bound, which is the worst case.


def test_rows_of_one_subject_count_as_little_more_than_one():
    subjects = np.repeat(np.arange(20), 30)
    alike, unrelated = subjects < 14, np.random.default_rng(0).random(600) < 0.7
    one_each = accuracy_interval(np.arange(20) < 14, np.arange(20))
    assert accuracy_interval(alike, subjects) == pytest.approx(one_each)
    assert accuracy_interval(unrelated, subjects) == pytest.approx(
        accuracy_interval(unrelated, None), abs=0.015
    )
