import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_tui import MlpError
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.readers.truth_table import is_truth_table, read_truth_table
from tests.formats.damage import damaged, savers

OR = "exemples 4;\nentrees 2;\n1/1/1;\n0/1/1;\n1/0/1;\n0/0/0;\n"


@st.composite
def tables(draw):
    """The text of a truth table, its inputs, and its outputs as strings of bits."""
    rows, inputs, outputs = (draw(st.integers(1, most)) for most in (6, 4, 3))
    numbers = st.sampled_from([0, 1]) | st.floats(-1000, 1000, width=32)
    values = [[draw(numbers) for _ in range(inputs)] for _ in range(rows)]
    bits = [draw(st.text("01", min_size=outputs, max_size=outputs)) for _ in range(rows)]
    gap, slash = draw(st.sampled_from(["", " ", "\n", "\t"])), draw(st.sampled_from(["/", " / "]))
    entries = [f"exemples {rows}", f"entrees {inputs}", *[f"sorties {outputs}"] * (outputs > 1)]
    entries += [slash.join([*map(str, row), *answer]) for row, answer in zip(values, bits, strict=True)]
    return "".join(f"{entry};{gap}" for entry in entries), values, bits


@given(tables(), savers)
def test_valid_tables_round_trip(stored, table, save):
    text, values, bits = table
    dataset = load_dataset(str(stored(save(text))))
    assert dataset.train.inputs.tolist() == values
    assert [dataset.classes[label] for label in dataset.train.labels] == bits


@given(damaged(st.builds(lambda table, save: save(table[0]), tables(), savers)))
def test_damaged_tables_are_sound_or_refused(stored, content):
    path = stored(content)
    try:
        dataset = read_truth_table(path)
    except MlpError as error:
        assert str(path) in str(error)
    else:
        assert np.isfinite(dataset.train.inputs).all()
        assert 0 <= dataset.train.labels.min() <= dataset.train.labels.max() < len(dataset.classes)


@pytest.mark.parametrize(
    ("name", "inputs", "rule"),
    [
        ("and", 3, all),
        ("or", 2, any),
        ("nor", 2, lambda row: not any(row)),
        ("xor", 2, lambda row: sum(row) == 1),
    ],
)
def test_the_shipped_gates_are_complete_and_true(name, inputs, rule):
    part = load_dataset(name).train
    assert len(set(map(tuple, part.inputs))) == len(part) == 2**inputs
    assert part.labels.tolist() == [rule(row) for row in part.inputs]


@pytest.mark.parametrize(
    "content",
    [
        OR.upper(),
        "exemples 4; entrees 2;\n1/1/1\n0/1/1\n1/0/1;\n0/\n0\n/0",
        OR.replace("/", " "),
        OR.replace("entrees", "entrées").encode("cp1252"),
        OR.replace("exemples", "examples:").replace("entrees", "inputs ="),
        "entrees 2; exemples 4; 1/1/1; 0/1/1; 1/0/1; 0/0/0",
        "My OR gate; by me\n\n" + OR,
        "# OR\n" + OR.replace("4;", "4; # rows").replace("0/0/0;", "0/0/0;  # the only 0"),
        OR.replace("1/1/1", "1,0/1.0/1"),
        OR.replace(";", ";;"),
        OR.replace(";", ""),
        OR.replace(" ", "\N{NO-BREAK SPACE}"),
    ],
)
def test_tables_as_people_type_them(stored, content):
    part = load_dataset(str(stored(content))).train
    assert (part.inputs.tolist(), part.labels.tolist()) == ([[1, 1], [0, 1], [1, 0], [0, 0]], [1, 1, 1, 0])


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (OR.replace("exemples 4", "exemples 5"), "promises 5 rows but has 4"),
        (OR.replace("exemples 4", "exemples 4000000000"), "promises 4,000,000,000"),
        (OR.replace("entrees 2", "entrees 4000000000"), "line 3"),
        (OR.replace("entrees 2;", ""), "entrees M"),
        (OR.replace("entrees", "colonnes"), "entrees M"),
        (OR.replace("entrees 2;", "entrees 2; sorties 99;"), "1 to 8"),
        (OR.replace("0/1/1;\n", "0/1/1 "), "line 4.*ending with ';'"),
        ("title\n" + OR.replace("1/0/1", "1/0/2"), "line 6.*0 or 1"),
        (OR.replace("0/0/0", "nan/0/0"), "line 6.*finite"),
    ],
)
def test_a_fault_is_named_with_its_line(stored, content, named):
    with pytest.raises(MlpError, match=named):
        load_dataset(str(stored(content)))


def test_a_french_spreadsheet_is_not_taken_for_one(stored):
    assert not is_truth_table(stored("Entrées 1;Entrées 2;Exemples 3;Classe\n1;0;4;a\n"))


def test_rows_that_contradict_each_other_are_named(stored):
    assert not read_truth_table(stored(OR.encode())).warnings
    (warning,) = read_truth_table(stored(OR.replace("0/0/0", "0/1/0").encode())).warnings
    assert "lines 4 and 6" in warning
