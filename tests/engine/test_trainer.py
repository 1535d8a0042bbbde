"""Schedules, validation, early stopping and divergence."""

from dataclasses import replace

import numpy as np
import pytest

from mlp_engine import tally
from mlp_engine.course import RUN
from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples
from mlp_engine.schedule import observe, rate_at
from mlp_engine.settings import SCHEDULES, Settings
from mlp_engine.training import Trainer
from tests.engine.problems import quantities, table, trained, trainer_for, weighted

WATCHED = Settings(rate=0.1, batch_size=8, epochs=200, validation=0.3, patience=5)
REGRESSION = Settings(head="linear", loss="squared", optimizer="adam", schedule="decay", epochs=30)


def noisy():
    """A third of the labels are wrong, so a long run overfits."""
    examples = table(240, 10, 3)
    examples.labels[::3] = (examples.labels[::3] + 1) % 3
    return examples


def test_decay_warms_up_and_then_falls_towards_zero():
    trainer = trained(table(1, 2, 2), Settings((), rate=0.5, schedule="decay", epochs=10_000))
    rates = np.array([epoch.rate for epoch in trainer.history[1:]])
    assert rates[[0, 99, 5000, 9999]] == pytest.approx([0.5 / 200, 0.25, 0.25, 0.5 / 10_000])
    assert (np.diff(rates[200:]) < 0).all()


def test_decay_spans_the_whole_run():
    trainer = trained(table(100, 4, 2), Settings(rate=0.5, schedule="decay", batch_size=10, epochs=4))
    assert [epoch.rate for epoch in trainer.history[1:]] == pytest.approx(
        0.5 * np.array([31, 21, 11, 1]) / 40
    )


@pytest.mark.parametrize(
    ("name", "expected"), [("adaptive", [8, 8, 8, 8, 4, 4, 4, 4, 2]), ("constant", [8] * 9)]
)
def test_only_the_adaptive_rate_halves_on_a_plateau(name, expected):
    run, rates = np.zeros(1, RUN).view(np.recarray)[0], []
    run.rate, run.schedule, run.factor, run.plateau = 8, SCHEDULES.index(name), 1, np.inf
    for loss in (5, 4, 4, 4.5, 3.9999, 3, 3, 3, 3):
        observe(run, loss)
        rates.append(rate_at(run, 0))
    assert rates == expected


def test_validation_takes_its_share_of_every_class():
    examples = Examples(np.zeros((1000, 1)), np.repeat([0, 1, 2], [700, 299, 1]), 3)
    first, second = (trainer_for(examples, Settings(validation=0.2, seed=seed)) for seed in (1, 2))
    assert sorted([*first.order, *first.validation_rows]) == list(range(1000))
    assert np.bincount(examples.labels[first.validation_rows], minlength=3) == pytest.approx(
        [140, 60, 0], abs=1
    )
    assert first.validation_rows.tolist() != second.validation_rows.tolist()


def test_validation_is_spread_over_the_range_of_a_quantity():
    examples = quantities(1000, 2)
    held = trainer_for(examples, replace(REGRESSION, validation=0.2)).validation_rows
    tenths = np.quantile(examples.labels, np.linspace(0, 1, 11))
    assert np.histogram(examples.labels[held], tenths)[0] == pytest.approx([20] * 10, abs=1)


def test_the_caller_may_choose_the_validation_rows():
    trainer = trained(noisy(), WATCHED, held_back=range(200, 240))
    assert (sorted(trainer.order), list(trainer.validation_rows)) == (list(range(200)), list(range(200, 240)))


def test_a_quantity_is_learned_and_scored_by_its_mean_squared_error():
    test = quantities(200, 3, seed=1)
    trainer = trained(quantities(600, 3), REGRESSION, test=test)
    error = np.mean((trainer.network.predict(test.inputs)[:, 0] - test.labels) ** 2)
    assert trainer.kept.test == (pytest.approx(error, 1e-5), None)
    assert error < 0.05 * test.labels.var()
    glimpse = trainer.frame().glimpse
    assert glimpse.label == quantities(600, 3).labels[glimpse.row]
    assert glimpse.guess == pytest.approx(glimpse.label, abs=0.3)
    assert trainer.curve[-1].score.accuracy is None


def test_a_row_of_weight_two_counts_as_two_rows():
    examples, counts = table(30, 4, 3), np.arange(30) % 3
    rows, settings = np.repeat(np.arange(30), counts), Settings(rate=0.3, batch_size=99)
    weighed = trained(Examples(examples.inputs, examples.labels, 3, 50 * counts), settings)
    repeated = trained(Examples(examples.inputs[rows], examples.labels[rows], 3), settings)
    np.testing.assert_allclose(weighed.network.parameters, repeated.network.parameters, atol=1e-5)
    assert weighed.kept.train.loss == pytest.approx(repeated.kept.train.loss, 1e-5)


def test_weights_count_in_validation_but_not_in_the_test():
    examples = weighted(quantities(100, 3))
    trainer = trained(examples, replace(REGRESSION, epochs=1, validation=0.3), test=examples)
    errors, held = (
        (trainer.network.predict(examples.inputs)[:, 0] - examples.labels) ** 2,
        trainer.validation_rows,
    )
    assert trainer.kept.validation.loss == pytest.approx(
        np.average(errors[held], None, examples.weights[held]), 1e-5
    )
    assert trainer.kept.test.loss == pytest.approx(errors.mean(), 1e-5)


def test_shrinking_silences_the_useless_inputs():
    trainer = trained(quantities(600, 8), replace(REGRESSION, shrink=0.2))
    sizes = np.abs(trainer.network.matrix(0)[:-1]).mean(axis=1)
    assert np.median(sizes[1:-1]) == 0
    assert sizes[1:-1].max() < min(sizes[0], sizes[-1])


def test_advance_for_crosses_epochs_and_keeps_to_its_most():
    trainer = trainer_for(noisy(), Settings(batch_size=7, epochs=5))
    trainer.advance_for(60, most=0)
    trainer.advance_for(0)
    assert trainer.seen == 7
    trainer.advance_for(60, most=500)
    assert (trainer.epoch, trainer.position) == (2, 28)
    trainer.advance(10**6)
    assert (trainer.epoch, trainer.position) == (3, 0)
    trainer.advance_for(60)
    assert (trainer.status, trainer.seen) == ("finished", 5 * 240)


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize("change", [{"rate": 0.05}, {"l2": 0.1}, {"momentum": 0.5}, {"dropout": 0.2}])
def test_an_adjusted_setting_holds_from_the_next_update(optimizer, change):
    settings = Settings(epochs=2, optimizer=optimizer)
    trainer = trainer_for(noisy(), settings)
    trainer.adjust(**change)
    trainer.run()
    assert np.array_equal(
        trainer.network.parameters, trained(noisy(), replace(settings, **change)).network.parameters
    )
    assert not np.array_equal(trainer.network.parameters, trained(noisy(), settings).network.parameters)


def test_too_few_rows_to_validate():
    with pytest.raises(MlpError, match="too few"):
        trainer_for(table(2, 3, 2), Settings(validation=0.1))


def test_validation_rows_are_never_learned():
    settings, examples = Settings(epochs=3, validation=0.25), noisy()
    first = trained(examples, settings)
    examples.inputs[first.validation_rows] = 9
    assert np.array_equal(trained(examples, settings).network.parameters, first.network.parameters)


def test_early_stopping_restores_the_best_weights():
    trainer = trained(noisy(), WATCHED)
    best = min(trainer.history[1:], key=lambda epoch: epoch.validation.loss)
    assert (trainer.status, trainer.kept, trainer.epoch) == ("stopped early", best, best.number + 5)
    cut_short = trained(noisy(), replace(WATCHED, epochs=best.number, patience=None))
    assert np.array_equal(trainer.network.parameters, cut_short.network.parameters)


def test_without_patience_the_last_weights_stay():
    trainer = trained(noisy(), replace(WATCHED, epochs=30, patience=None))
    assert (trainer.status, trainer.kept.number) == ("finished", 30)
    assert trainer.best.number < 30


@pytest.mark.parametrize("settings", [WATCHED, Settings(epochs=9, goal=0.01), Settings(rate=0.5, epochs=40)])
def test_test_data_never_steers(settings):
    settings, honest = replace(settings, schedule="adaptive"), table(90, 10, 3, seed=1)
    wrong = Examples(honest.inputs * 1e30, 2 - honest.labels, 3)
    runs = [trained(noisy(), settings, test=test) for test in (None, honest, wrong)]
    assert len({(run.network.parameters.tobytes(), run.epoch, run.status) for run in runs}) == 1
    assert runs[1].kept.test != runs[2].kept.test


@pytest.mark.parametrize("batch", [1, 32])
@pytest.mark.parametrize(("head", "loss"), [("softmax", "cross-entropy"), ("linear", "squared")])
def test_a_rate_of_a_million_diverges(batch, head, loss):
    trainer = trained(noisy(), Settings(head=head, loss=loss, rate=1e6, batch_size=batch, epochs=50))
    assert trainer.status == "diverged"
    assert trainer.frame().epoch < 3


@pytest.mark.parametrize(("limit", "seen"), [(0, 0), (7, 0), (169, 169), (516, 515), (845, 845)])
def test_stop_after_gives_the_weights_of_that_moment(limit, seen):
    settings = replace(WATCHED, schedule="decay")
    by_hand = trainer_for(noisy(), settings)
    while by_hand.seen < seen:
        by_hand.advance(1)
    stopped = trained(noisy(), replace(settings, stop_after=limit))
    assert (stopped.status, stopped.seen) == ("stopped", seen)
    assert np.array_equal(stopped.network.parameters, by_hand.network.parameters)


def test_a_run_that_ends_by_itself_is_not_stopped():
    assert trained(noisy(), Settings(epochs=2, stop_after=480)).status == "finished"


def test_the_curve_of_a_long_run_stays_short_and_even(monkeypatch):
    examples, settings = table(3000, 4, 2), Settings((3,), epochs=40)
    whole = trained(examples, settings)
    assert [point.epoch for point in whole.curve] == pytest.approx(np.arange(1, 121) / 3)
    assert np.mean([point.score for point in whole.curve[-3:]], axis=0) == pytest.approx(whole.kept.train)
    monkeypatch.setattr(tally, "MOST_POINTS", 16)
    assert trained(examples, settings).curve == whole.curve[::8]


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_an_optimizer_carries_on_into_another_trainer(optimizer):
    settings, examples = (
        Settings(momentum=0.9, epochs=1, shuffle=False, optimizer=optimizer, dropout=0.1),
        noisy(),
    )
    first = trained(examples, settings)
    Trainer(first.network, settings, examples, optimizer=first.optimizer).run()
    whole = trained(examples, replace(settings, epochs=2))
    assert np.array_equal(first.network.parameters, whole.network.parameters)


def test_a_frame_shows_the_answer_from_before_learning_and_then_holds_still():
    examples = noisy()
    trainer = trainer_for(examples, Settings(batch_size=1, rate=0.1))
    inputs, label = examples.inputs[trainer.order[0]], examples.labels[trainer.order[0]]
    expected = trainer.network.predict([inputs])[0]
    trainer.advance(1)
    frame = trainer.frame()
    weights = trainer.network.parameters.copy()
    trainer.run()
    assert np.array_equal(frame.glimpse.outputs, expected)
    assert (frame.glimpse.label, frame.seen) == (label, 1)
    assert np.array_equal(frame.network.parameters, weights)
