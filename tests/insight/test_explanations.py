import numpy as np
import pytest

import mlp_tui
from mlp_engine.network import Layer, Network
from mlp_engine.trace import layer_outputs
from mlp_tui import paths
from mlp_tui.insight.evidence import by_column, evidence
from mlp_tui.insight.flipping import column_sweeps, smallest_flip
from mlp_tui.insight.neighbours import Neighbours
from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.runs.model import Model
from mlp_tui.runs.retesting import learned_from

PENGUINS = paths.ASSETS / "penguins.csv"


@pytest.fixture(scope="module")
def digits():
    return load_dataset("mnist").test.inputs[:4]


def two_classes(weights, bias):
    network = Network(len(weights), [Layer(1, "sigmoid")])
    network.matrix(0)[:, 0] = [*weights, bias]
    return Model((network,), Pixels((1, len(weights))), Classes(("no", "yes")))


@pytest.mark.parametrize("options", [None, {}, {"members": 3, "recipe": "fast"}, {"hidden": ()}])
def test_a_flip_is_small_and_the_model_confirms_it(options, digits):
    model = (
        mlp_tui.load(paths.READER)
        if options is None
        else mlp_tui.train("mnist", limit=2000, epochs=2, **options)
    )
    weights = [network.parameters.copy() for network in model.networks]
    for pixels in digits:
        flip = smallest_flip(model, pixels)
        before, after, halfway = model.target.guesses(
            model.outputs(np.array([pixels, flip.pixels, pixels + np.trunc(flip.change / 2)], np.uint8))
        )
        assert before == halfway != after == flip.guess
        assert np.array_equal(flip.pixels, pixels + flip.change) and flip.size < 0.12
    assert all(
        np.array_equal(each.parameters, kept) for each, kept in zip(model.networks, weights, strict=True)
    )


def test_for_one_neuron_the_flip_is_the_shortest_way_to_its_plane():
    weights, pixels = np.random.default_rng(0).normal(size=100), np.full(100, 128, np.uint8)
    flip = smallest_flip(two_classes(weights, 5 - weights @ pixels / 255), pixels)
    assert np.linalg.norm(flip.change / 255) == pytest.approx(5 / np.linalg.norm(weights), rel=0.04)


def test_no_flip_is_claimed_where_no_picture_flips_it():
    assert smallest_flip(two_classes(np.ones(9), 1), np.full(9, 200, np.uint8)) is None


def test_the_nearest_are_those_of_a_plain_search_among_what_was_learned(digits, tmp_path):
    mlp_tui.train("mnist", limit=1500, epochs=1).save(tmp_path / "few.mlp")
    model = mlp_tui.load(tmp_path / "few.mlp")
    train = learned_from(model).train
    seen, own = (layer_outputs(model.network, inputs)[-2] for inputs in (train.inputs, digits[:1]))
    assert len(train) == 1500
    assert (
        Neighbours(model.network, train).nearest(digits[0], 5).tolist()
        == np.linalg.norm(seen - own, axis=1).argsort()[:5].tolist()
    )


def test_a_columns_flip_holds_when_the_value_is_typed_into_the_row():
    model = mlp_tui.train(PENGUINS, target="species", members=2, epochs=20)
    test, flips = learned_from(model).test, 0
    for row in range(0, len(test), 12):
        for column, sweep in column_sweeps(
            model, test.inputs[row], test.inputs, ["bill_length_mm", "island"]
        ).items():
            if sweep.flip is not None:
                typed = test.rows.iloc[[row]].copy()
                typed[column] = test.rows[column].iloc[sweep.donors[sweep.flip]]
                said = model.classes[sweep.guesses[sweep.flip]]
                assert model.predict(test.rows.iloc[[row]])[0] != model.predict(typed)[0] == said
                flips += 1
    assert flips >= 3


@pytest.mark.filterwarnings("ignore:No label")
def test_a_linear_models_pushes_add_up_to_its_answer_in_the_quantitys_units():
    model = mlp_tui.train(PENGUINS, target="body_mass_g", hidden=(), members=2, epochs=10)
    row = learned_from(model).test.inputs[0]
    answer, at_zero = model.target.guesses(model.outputs(np.array([row, 0 * row])))
    pushes = by_column(model.inputs, evidence(model, row, answer))
    assert sum(pushes.values()) == pytest.approx(answer - at_zero, rel=1e-3)
    assert "flipper_length_mm" in pushes
