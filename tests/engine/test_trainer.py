"""Schedules, validation, early stopping and divergence."""

from dataclasses import replace

import numpy as np
import pytest

from mlp_engine import tally
from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples, hold_back
from mlp_engine.schedule import Schedule
from mlp_engine.settings import Settings
from mlp_engine.training import Trainer
from tests.engine.problems import table, trained, trainer_for

WATCHED = Settings(rate=0.1, batch_size=8, epochs=200, validation=0.3, patience=5)


def noisy():
    """A third of the labels are wrong, so a long run overfits."""
    examples = table(240, 10, 3)
    examples.labels[::3] = (examples.labels[::3] + 1) % 3
    return examples


def test_decay_warms_up_and_then_falls_towards_zero():
    rates = Schedule(10_000).rates(Settings(rate=0.5, schedule="decay"), 0, 10_000)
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
    schedule, settings, rates = Schedule(100), Settings(rate=8, schedule=name), []
    for loss in (5, 4, 4, 4.5, 3.9999, 3, 3, 3, 3):
        schedule.observe(settings, loss)
        rates += schedule.rates(settings, 0, 1).tolist()
    assert rates == expected


def test_validation_takes_its_share_of_every_class():
    labels = np.repeat([0, 1, 2], [700, 299, 1]).astype(np.int32)
    learned, held = hold_back(labels, 0.2, seed=1)
    assert sorted([*learned, *held]) == list(range(1000))
    assert np.bincount(labels[held], minlength=3) == pytest.approx([140, 60, 0], abs=1)
    assert held.tolist() != hold_back(labels, 0.2, seed=2)[1].tolist()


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


def test_momentum_carries_on_into_another_trainer():
    settings, examples = Settings(momentum=0.9, epochs=1, shuffle=False), noisy()
    first = trained(examples, settings)
    Trainer(first.network, settings, examples, velocity=first.velocity).run()
    whole = trained(examples, replace(settings, epochs=2))
    assert np.array_equal(first.network.parameters, whole.network.parameters)


def test_a_frame_shows_the_answer_from_before_learning_and_then_holds_still():
    examples = noisy()
    trainer = trainer_for(examples, Settings(batch_size=1, rate=0.1))
    inputs, label, _ = trainer.upcoming()
    expected = trainer.network.predict([inputs])[0]
    trainer.advance(1)
    frame = trainer.frame()
    weights = trainer.network.parameters.copy()
    trainer.run()
    assert np.array_equal(frame.glimpse.outputs, expected)
    assert (frame.glimpse.label, frame.seen) == (label, 1)
    assert np.array_equal(frame.network.parameters, weights)
