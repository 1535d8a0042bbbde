import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_tui import MlpError
from mlp_tui.lessons import PACES, VIEWS, Goal, read_lesson
from mlp_tui.options import Options
from tests.formats.damage import damaged, savers

LESSON = 'title = "Too fast"\n[setup]\ndata = "xor"\nrate = 30\n'
sentences = st.lists(st.text('abcé企"\\[]#=', min_size=1, max_size=5), max_size=4).map(" ".join)
words = st.fixed_dictionaries(
    {"title": sentences, "text": sentences, "question": sentences},
    optional={"answer": sentences, "view": st.sampled_from(VIEWS), "pace": st.sampled_from(PACES)},
)
setups = st.fixed_dictionaries(
    {"data": st.sampled_from(["xor", "mnist", "spiral"])},
    optional={
        "hidden": st.lists(st.integers(1, 99), max_size=3).map(tuple),
        "rate": st.floats(1e-9, 1e9),
        "batch_size": st.integers(1, 999),
        "activation": st.sampled_from(["relu", "tanh"]),
        "augment": st.booleans(),
        "inputs": st.just(("squares", "sines")),
    },
)


def toml(fields, setup):
    def lines(table):
        return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]

    return "\n".join([*lines(fields), "[setup]", *lines(setup), ""])


@given(words, setups, savers)
def test_valid_lessons_round_trip(stored, fields, setup, save):
    lesson = read_lesson(stored(save(toml(fields, setup))))
    assert {key: getattr(lesson, key) for key in fields} == fields
    assert lesson.options == Options(setup.pop("data"), **setup)


@given(damaged(st.builds(toml, words, setups).map(str.encode)))
def test_damaged_lessons_are_sound_or_refused(stored, content):
    path = stored(content)
    try:
        lesson = read_lesson(path)
    except MlpError as error:
        assert str(path) in str(error)
    else:
        assert lesson.view in VIEWS and lesson.pace in PACES
        assert lesson.options.command().startswith("mlp-tui train ")


def test_a_lesson_of_the_first_release_opens_whole():
    lesson = read_lesson(Path(__file__).parent / "samples" / "overfitting.toml")
    assert (lesson.title, lesson.view, lesson.options.limit) == (
        "Overfitting and early stopping",
        "curves",
        1000,
    )
    assert lesson.text.endswith("turns and climbs.") and lesson.question.startswith("Press o")
    assert (lesson.steps, lesson.answer, lesson.goal) == ((), "", None)


def test_steps_and_a_goal(stored):
    lesson = read_lesson(stored(f'steps = ["a\\n b", "c"]\n{LESSON}[Goal]\nAccuracy = "1"\nparameters = 9'))
    assert (lesson.steps, lesson.goal) == (("a b", "c"), Goal(accuracy=1, parameters=9))


def test_keys_may_have_capitals_and_dashes(stored):
    lesson = read_lesson(
        stored('Title = "A"\nPace = "Fast"\n[Setup]\nData = "xor"\nbatch-size = 2\nhidden = "4,3"')
    )
    assert (lesson.title, lesson.pace, lesson.options) == (
        "A",
        "fast",
        Options("xor", hidden=(4, 3), batch_size=2),
    )


def test_spaces_pasted_from_a_web_page_are_spaces(stored):
    assert read_lesson(stored(LESSON.replace(" ", "\N{NO-BREAK SPACE}"))).options == Options("xor", rate=30)


def test_files_travel_with_the_lesson(stored):
    rows = stored("a,b\n", "rows.csv")
    assert read_lesson(stored(LESSON.replace("xor", "rows.csv"))).options.data == str(rows)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"Too fast"', "Too fast", "line 1"),
        ('"Too fast"', "7", "title must be text"),
        ("[setup]\n", "", "under .setup."),
        ('data = "xor"\n', "", 'data = "xor"'),
        ("rate", "rat", "Did you mean rate"),
        ("30", '"high"', "rate must be a number"),
        ("30", "9" * 400, "rate must be a number"),
        ("rate = 30", 'output = "thesis.txt"', "no option 'output'"),
        ("title", "view", "view must be one of"),
        ("title", "steps", "steps must be a list"),
        ("title", "goal", "must be a .goal. table"),
        ("30", "30\n[goal]\naccuracy = 98", "such as 0.98"),
        ("30", "30\n[goal]\nrmse = nan", "above 0"),
        ("30", "30\n[goal]\nparameters = 9", "either an accuracy or an rmse"),
        ("30", "30\n[goal]\naccuracy = 1\nparameters = 2.5", "whole number"),
        ("30", "30\n[goal]\naccuracy = 1\nepochs = 5", "'epochs' under .goal."),
    ],
)
def test_a_fault_is_named(stored, old, new, named):
    with pytest.raises(MlpError, match=named):
        read_lesson(stored(LESSON.replace(old, new)))
