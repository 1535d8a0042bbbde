import gzip
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mlp_tui
from mlp_engine.network import Layer, Network
from mlp_engine.settings import ACTIVATIONS, HEADS
from mlp_tui import MlpError, Model
from mlp_tui.files import read_bytes
from mlp_tui.problem.inputs import Numbers
from mlp_tui.problem.targets import Classes
from mlp_tui.runs.record import Record
from tests.formats.damage import SAVED_AS, damaged, savers

# Written by release 0.1.0. Never regenerate them: they stand for the files that users have.
SAMPLES = Path(__file__).parent / "samples"
BY_HAND = """mlp 1
inputs 2
layers 2
layer 2 tanh 0.5
1 -2 0.25
-3.0000000000000004 4e-1 +1
layer 1 sigmoid 2
1.5 -.5 0.125
"""
NOTED = BY_HAND + 'mlp-tui 1\n{"classes": ["no", "yes"]}\n'


@st.composite
def models(draw):
    sizes, steepness = st.integers(1, 5), st.floats(0.1, 10)
    hidden = draw(st.lists(st.builds(Layer, sizes, st.sampled_from(ACTIVATIONS), steepness), max_size=2))
    classes = draw(
        st.lists(st.text(max_size=5) | st.just("layer 1 mlp-tui 1"), min_size=2, max_size=4, unique=True)
    )
    network = Network(draw(sizes), [*hidden, Layer(len(classes), draw(st.sampled_from(HEADS)))])
    for index in range(len(network.layers)):
        weights = st.floats(width=32, allow_nan=False, allow_infinity=False)
        network.matrix(index)[:] = draw(arrays(np.float32, network.matrix(index).shape, elements=weights))
    return Model(
        (network,),
        Numbers(network.inputs),
        Classes(tuple(classes)),
        Record(command=draw(st.text(max_size=9))),
    )


@given(models(), savers)
def test_a_saved_network_reloads_bit_for_bit(stored, model, save):
    loaded = mlp_tui.load(stored(save(model.to_bytes().decode())))
    assert loaded.network.parameters.tobytes() == model.network.parameters.tobytes()
    assert (loaded.network.layers, loaded.classes) == (model.network.layers, model.classes)
    assert loaded.record.command == model.record.command


@given(damaged(st.sampled_from([BY_HAND.encode(), *map(read_bytes, sorted(SAMPLES.iterdir()))])))
@example(BY_HAND.replace("tanh 0.5", "tanh \0").encode())
@example(BY_HAND.replace("sigmoid", "softmax").encode())
def test_a_damaged_network_works_or_is_refused(stored, content):
    path = stored(content)
    try:
        model = mlp_tui.load(path)
    except MlpError as error:
        assert str(path) in str(error)
    else:
        outputs = model.network.predict(np.zeros((1, model.network.inputs)))
        if model.classes:
            assert model.probabilities(outputs).shape == (1, len(model.classes))
        else:
            assert outputs.shape == (1, 1)
        assert mlp_tui.load(stored(model.to_bytes())).summary() == model.summary()


@pytest.mark.parametrize(
    "content",
    [
        *(save(BY_HAND) for save in SAVED_AS.values()),
        BY_HAND.upper(),
        BY_HAND.replace("\n", "\t"),
        BY_HAND.replace(" ", "\n"),
    ],
    ids=[*SAVED_AS, "capitals", "one line", "a word a line"],
)
def test_a_file_written_to_the_description_computes_what_it_says(stored, content):
    first, second = math.tanh(0.5 * (0.3 - 2 * 0.7 + 0.25)), math.tanh(0.5 * (-3 * 0.3 + 0.4 * 0.7 + 1))
    output = 1 / (1 + math.exp(-2 * (1.5 * first - 0.5 * second + 0.125)))
    assert mlp_tui.load(stored(content)).predict_proba([0.3, 0.7])[0] == pytest.approx(
        [1 - output, output], abs=1e-6
    )


def test_another_programs_perceptron_is_scored(cli, stored):
    path = stored("mlp 1 inputs 2 layers 1 layer 1 step 1 1 1.1 -0.9")
    assert cli("evaluate", path, "or", "--json").json["test_accuracy"] == 1
    assert cli("evaluate", path, "xor", "--json").json["test_accuracy"] == 0.75


def test_a_reader_that_stops_after_the_last_bias_finds_the_published_layout(tmp_path):
    model = mlp_tui.train("or", recipe="perceptron")
    model.save(tmp_path / "or.mlp")
    words = (tmp_path / "or.mlp").read_text("ascii").split()
    assert " ".join(words[:10]) == "mlp 1 inputs 2 layers 1 layer 1 step 1"
    assert [float(word) for word in words[10:13]] == pytest.approx([1, 1.1, -0.9])
    assert words[13:15] == ["mlp-tui", "2"] and json.loads(" ".join(words[15:]))["classes"] == ["0", "1"]


@pytest.mark.parametrize("name", ["net.mlp", "net.mlp.gz"])
def test_a_trained_network_comes_back_the_same(tmp_path, name):
    model = mlp_tui.train("penguins", epochs=3, output=tmp_path / name)
    loaded = mlp_tui.load(tmp_path / name)
    assert np.array_equal(loaded.network.parameters, model.network.parameters)
    assert (loaded.inputs, loaded.summary()) == (model.inputs, model.summary())
    assert (gzip.decompress if name.endswith("gz") else bytes)(
        (tmp_path / name).read_bytes()
    ) == model.to_bytes()


def test_version_1_images():
    model, ink = mlp_tui.load(SAMPLES / "strokes.mlp"), np.uint8(255)
    zero, one = [[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 1, 1]], [[0, 1, 0, 0]] * 3
    seven = [[1, 1, 1, 1], [0, 0, 0, 1], [0, 0, 0, 1]]
    images = np.array([zero, one, seven], np.uint8) * ink
    assert list(model.predict(images)) == [0, 1, 7]
    assert model.predict_proba(images).diagonal() == pytest.approx([0.89795, 0.96963, 0.93289], abs=2e-5)


def test_version_1_table():
    model = mlp_tui.load(SAMPLES / "penguins.mlp")
    rows = {
        "sex": ["male", None],
        "island": ["Dream", "Biscoe"],
        "bill_length_mm": [49, -999],
        "bill_depth_mm": [18.5, 16.5],
        "flipper_length_mm": [196, 200],
        "body_mass_g": [3700, None],
    }
    assert list(model.predict(rows)) == ["Chinstrap", "Gentoo"]
    expected = np.array([[0.04674, 0.94085, 0.0124], [0.27708, 0.08108, 0.64184]])
    assert model.predict_proba(rows) == pytest.approx(expected, abs=2e-5)


def test_version_1_extra_inputs():
    chances = mlp_tui.load(SAMPLES / "circle.mlp.gz").predict_proba([[0, 0.5], [1, 0.9], [2, -1]])
    assert chances[:, 1] == pytest.approx([0.99979, 0.40533, 0], abs=2e-5)


def test_version_2_an_ensemble_for_a_quantity_with_every_kind_of_column():
    model = mlp_tui.load(SAMPLES / "rents.mlp.gz")
    rows = [
        {"opened": "2021-03-04", "size": "120/80", "area": 75, "town": "east", "lift": "no"},
        {"opened": None, "size": None, "area": None, "town": "west", "lift": "yes"},
    ]
    assert model.predict(rows) == pytest.approx([1059.581, 592.3125], abs=0.01)
    record = model.record
    assert (len(model.networks), len(record.history), record.options.target) == (2, 61, "rent")
    assert record.scores["test_rmse"] == pytest.approx(81.8396) and record.changes["ramps"] == "3"


def test_version_2_classes_and_their_record(cli):
    model = mlp_tui.load(SAMPLES / "moons.mlp")
    assert model.predict_proba([[0, 0.5], [1, -1]])[:, 1] == pytest.approx([0.04882, 0.97432], abs=2e-5)
    scored = cli("evaluate", SAMPLES / "moons.mlp", "--json").json
    assert scored["test_accuracy"] == model.record.scores["test_accuracy"]
    assert model.to_bytes() == (SAMPLES / "moons.mlp").read_bytes()


def test_version_2_knows_the_test_rows_of_its_table_and_their_groups(cli):
    scored = cli("evaluate", SAMPLES / "subjects.mlp", SAMPLES / "subjects.csv", "--json").json
    assert (scored["test_examples"], scored["test_accuracy"]) == (80, 0.4625)
    assert scored["test_interval"] == pytest.approx([0.187, 0.763], abs=0.001)


def test_an_ensemble_that_is_cut_short_is_refused(stored):
    text = gzip.decompress((SAMPLES / "rents.mlp.gz").read_bytes()).decode()
    with pytest.raises(MlpError, match="cut short"):
        mlp_tui.load(stored(text[: text.rindex("mlp 1")]))


def test_an_unknown_note_is_passed_over(stored):
    assert mlp_tui.load(stored(NOTED.replace("{", '{"later": [1], '))).classes == ("no", "yes")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("mlp 1", "mlp 2", "'mlp 2'"),
        ("mlp-tui 1", "mlp-tui 3", "Upgrade"),
        ("inputs 2", "inputs 4000000000", "8,000,000,002 numbers, but holds 6"),
        ("layers 2", "layers 4000000000", "limit is 64"),
        ("layer 2", "layer 4000000000", "Layer 1 should hold"),
        ("tanh", "swish", "swish"),
        ("0.25", "0,25", "'0,25'"),
        ("0.25", "nan", "NaN"),
        ("0.25", "1e39", "too large"),
        (" 0.125", "", "Layer 2 should hold 3 numbers, but holds 2"),
        ("]}", "", "cut short"),
        ('"yes"', '"no"', "do not fit"),
        ('"yes"', "1", "classes"),
        ("{", '{"image_shape": [28, 28], ', "do not fit"),
    ],
)
def test_a_fault_is_named(stored, old, new, named):
    with pytest.raises(MlpError, match=named):
        mlp_tui.load(stored(NOTED.replace(old, new)))


def test_unpacking_stops_at_the_limit_whatever_the_file_claims(stored):
    with pytest.raises(MlpError, match="holds more than 1 MB"):
        read_bytes(stored(gzip.compress(bytes(2**20)) + gzip.compress(b"x")), 2**20)
