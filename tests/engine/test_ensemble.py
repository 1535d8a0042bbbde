"""An ensemble is its members, each trained as it would be alone."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from mlp_engine import committee, ensemble
from mlp_engine.committee import Committee
from mlp_engine.ensemble import create_members, member_settings, start_training
from mlp_engine.errors import MlpError
from mlp_engine.folds import folds
from mlp_engine.random import Random, unrelated_seeds
from mlp_engine.settings import Settings
from tests.engine.problems import quantities, table, trained

SETTINGS = Settings(
    (20,), "silu", optimizer="adam", rate=0.05, dropout=0.1, epochs=40, validation=0.25, patience=3, members=4
)
TRAIN, TEST = table(203, 6, 3), table(70, 6, 3, seed=1)
TRAIN.labels[::5] = 0


def start(settings=SETTINGS, train=TRAIN, test=TEST, **others):
    networks = create_members(train.inputs.shape[1], train.classes, settings)
    return start_training(networks, settings, train, test, **others)


def finished(*arguments, **others):
    training = start(*arguments, **others)
    training.run()
    return training


def outcome(training):
    weights = [network.parameters.tobytes() for network in training.networks]
    return (
        weights,
        list(training.history),
        list(training.frame().curve),
        training.kept,
        training.status,
        training.seen,
    )


def test_each_member_is_an_ordinary_run_on_a_fold_of_its_own():
    together = finished()
    held = [member.validation_rows for member in together.members]
    assert len(np.unique(np.concatenate(held))) == sum(map(len, held)) >= len(TRAIN) - 3
    for network, settings, rows in zip(together.networks, member_settings(SETTINGS, 4), held, strict=True):
        assert np.array_equal(network.parameters, trained(TRAIN, settings, held_back=rows).network.parameters)
    assert len({member.epoch for member in together.members}) > 1
    assert (together.status, together.epoch) == ("stopped early", max(m.epoch for m in together.members))


def test_one_member_is_the_single_network():
    settings = replace(SETTINGS, members=1)
    assert outcome(finished(settings)) == outcome(trained(TRAIN, settings, test=TEST))


def test_the_history_has_mean_scores_and_the_test_score_of_the_mean():
    training = start()
    while training.status == "learning":
        chances = np.mean([network.predict(TEST.inputs) for network in training.networks], axis=0)
        frame = training.frame()
        if all(member.epoch < frame.epoch or member.status == "learning" for member in frame.members):
            loss = -np.log(chances[np.arange(len(TEST)), TEST.labels]).mean()
            assert frame.history[-1].test == pytest.approx(
                (loss, np.mean(chances.argmax(1) == TEST.labels)), 1e-5
            )
            losses = [member.history[-1].validation.loss for member in frame.members]
            assert frame.history[-1].validation.loss == pytest.approx(np.mean(losses))
        training.advance(10**6)
    assert training.epoch > 4


def test_the_rate_is_that_of_the_members_that_still_learn():
    training = finished(replace(SETTINGS, schedule="decay"))
    longest = max(training.members, key=lambda member: member.epoch)
    assert [epoch.rate for epoch in training.history] == pytest.approx(
        [epoch.rate for epoch in longest.history]
    )


def test_kept_is_true_of_the_final_weights():
    train, test = quantities(200, 3), quantities(60, 3, seed=1)
    training = finished(replace(SETTINGS, head="linear", loss="squared"), train, test)
    error = np.mean((Committee(training.frame().networks).predict(test.inputs)[:, 0] - test.labels) ** 2)
    assert training.kept.test == (pytest.approx(error, 1e-5), None)
    assert training.kept.validation.loss == pytest.approx(
        np.mean([m.best.validation.loss for m in training.members])
    )


@pytest.mark.parametrize("threads", [1, 2, 9])
@pytest.mark.parametrize("chunks", [[1], [40, 333, 7], [10**6]])
@pytest.mark.parametrize("held_back", [None, [range(9), range(50, 150), range(3, 40), range(190, 200)]])
def test_neither_slices_nor_threads_change_anything(use_threads, monkeypatch, threads, chunks, held_back):
    expected = outcome(finished(held_back=held_back))
    use_threads(threads)
    monkeypatch.setattr(ensemble, "ROUND_EPOCHS", 2)
    training = start(held_back=held_back)
    for chunk in itertools.takewhile(lambda _: training.status == "learning", itertools.cycle(chunks)):
        training.advance_for(60, chunk)
    assert outcome(training) == expected


def test_the_mean_rate_of_eight_members_does_not_depend_on_the_slices():
    settings = replace(SETTINGS, members=8, schedule="decay", patience=None, epochs=30)
    sliced = start(settings)
    while sliced.status == "learning":
        sliced.advance(sliced.epoch_size)
    assert list(sliced.history) == list(finished(settings).history)


def test_a_costly_test_is_scored_less_often(monkeypatch):
    settings, test = replace(SETTINGS, epochs=7, patience=None), table(200, 6, 3, seed=2)
    every = finished(settings, TRAIN, test)
    monkeypatch.setattr(ensemble, "CHEAP_TEST", 0)
    some = finished(settings, TRAIN, test)
    assert [epoch for epoch in some.history if epoch.test] == list(every.history[::3])
    assert some.kept == every.kept == every.history[-1]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"epochs": 0}, "finished"),
        ({"epochs": 2, "validation": 0, "patience": None}, "finished"),
        ({"stop_after": 250}, "stopped"),
        ({"rate": 1e12}, "diverged"),
        ({"goal": 5.0}, "learned"),
    ],
)
@pytest.mark.parametrize("test", [TEST, None])
def test_every_ending(change, status, test):
    frame = finished(replace(SETTINGS, **change), TRAIN, test).frame()
    assert (frame.status, len(frame.history), len(frame.networks)) == (status, frame.epoch + 1, 4)
    assert (frame.kept.test is None) == (test is None)


@pytest.mark.parametrize("examples", [0, 40, 194, 700])
def test_stop_after_gives_the_weights_of_that_moment(examples):
    held_back = [range(9), range(50, 150), range(3), range(190, 200)]
    by_hand = start(held_back=held_back)
    by_hand.advance_for(60, examples)
    stopped = finished(replace(SETTINGS, stop_after=by_hand.seen + 1), held_back=held_back)
    assert (stopped.status, stopped.seen, outcome(stopped)[0]) == (
        "stopped",
        by_hand.seen,
        outcome(by_hand)[0],
    )


def test_an_adjustment_reaches_every_member():
    training = start()
    training.adjust(rate=0.01)
    training.run()
    assert outcome(training)[0] == outcome(finished(replace(SETTINGS, rate=0.01)))[0]


def test_more_members_than_folds_get_new_folds():
    assert len({fold.tobytes() for fold in folds(TRAIN, 0.25, 1, 10)}) == 10


def test_derived_seeds_give_unrelated_draws():
    seeds = unrelated_seeds(1, 20)
    related = np.corrcoef([Random(seed).uniform(4000) for seed in seeds]) - np.eye(20)
    assert (seeds[0], seeds[:5]) == (1, unrelated_seeds(1, 5))
    assert np.abs(related).max() < 0.07
    assert set(seeds) & {each.seed for each in member_settings(SETTINGS, 20)} == {1}


@pytest.mark.parametrize("threads", [1, 3])
def test_a_committee_answers_with_the_mean(use_threads, monkeypatch, threads):
    networks = finished().networks
    use_threads(threads)
    monkeypatch.setattr(committee, "MOST_CELLS", 200)
    guesses, chances = Committee(networks).answer(TEST.inputs)
    np.testing.assert_allclose(
        chances, np.mean([each.predict(TEST.inputs) for each in networks], axis=0), 1e-6
    )
    assert np.array_equal(guesses, chances.argmax(axis=1))
    assert Committee(networks).predict(TEST.inputs[:0]).shape == (0, 3)


def test_parts_that_do_not_fit():
    with pytest.raises(MlpError, match="same layers"):
        Committee([*create_members(6, 3, SETTINGS), *create_members(6, 4, SETTINGS)])
    with pytest.raises(MlpError, match="its own"):
        start(held_back=[[1]])
    with pytest.raises(MlpError, match="limit"):
        create_members(1000, 2, Settings((1000,), members=200))
