from dataclasses import replace

import pytest

from mlp_tui.errors import MlpError
from mlp_tui.insight.race import MOST_RUNS, line_up, variable_options
from mlp_tui.options import Options
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.runs.run import Run


def raced(options, dataset, name, typed=""):
    comparison = line_up(options, dataset, name, typed)
    frames = [Run(each.options, dataset).to_the_end() for each in comparison.contenders]
    for contender, frame in zip(comparison.contenders, frames, strict=True):
        comparison.enter(contender, frame)
    return comparison, frames


@pytest.mark.parametrize("data", ["xor", "moons", "sine", "penguins"])
def test_every_option_on_offer_lines_up(data):
    dataset = load_dataset(data)
    for name in variable_options(Options(data), dataset):
        assert 2 <= len(line_up(Options(data), dataset, name).contenders) <= MOST_RUNS, name


def test_the_ranking_is_that_of_compare_whatever_the_test_rows_say(cli):
    options, dataset = Options("moons", epochs=5), load_dataset("moons")
    lying = replace(dataset, test=replace(dataset.test, labels=1 - dataset.test.labels))
    comparison, frames = raced(options, lying, "rate", "0.0001, 0.1, 0.003")
    expected = cli("compare", "moons", "--epochs", 5, "--vary", "rate=0.0001,0.1,0.003", "--json").json
    assert [(each.varied, *comparison.values(each)) for each in comparison.ranked()] == [
        (each["options"], each["mean"]) for each in expected
    ]
    assert comparison.curve(frames[0])[-1].tolist() == [5, frames[0].kept.validation.loss]


def test_unlike_losses_share_an_axis_of_accuracy():
    comparison, frames = raced(Options("moons", epochs=2), load_dataset("moons"), "loss")
    assert comparison.measure == "validation accuracy"
    assert [comparison.curve(frame)[-1][1] for frame in frames] == [
        f.kept.validation.accuracy for f in frames
    ]


@pytest.mark.parametrize("typed", ["fast", "-1", "1,2,3,4,5,6,7,8,9", ","])
def test_values_that_will_not_do_are_refused(typed):
    with pytest.raises(MlpError):
        line_up(Options("xor"), load_dataset("xor"), "rate", typed)


def test_the_runs_share_one_copy_of_a_table_and_learn_as_they_would_alone():
    comparison = line_up(Options("penguins", members=1, epochs=2), load_dataset("penguins"), "rate")
    options = comparison.contenders[0].options
    shared, alone = Run(options, comparison.dataset), Run(options)
    assert shared.dataset.train.inputs is comparison.dataset.train.inputs
    assert (shared.to_the_end().network.parameters == alone.to_the_end().network.parameters).all()
