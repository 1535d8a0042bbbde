import csv
import io

import pandas as pd
import pytest
from click.testing import CliRunner

import mlp_tui
from mlp_tui import paths
from mlp_tui.cells.csv_text import inert
from mlp_tui.cli import command

PENGUINS = paths.ASSETS / "penguins.csv"
HEADER = "sex,island,year,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g"
GENTOO = "male,Biscoe,2008,50.00,15.2,222,5600"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "penguins.mlp"
    mlp_tui.train(PENGUINS, target="species", output=path)
    return path


def predict(*arguments):
    return CliRunner().invoke(command, ["predict", *map(str, arguments)])


def test_every_row_comes_back_with_its_answer(model, tmp_path):
    assert predict(model, PENGUINS, "--output", tmp_path / "out.csv").stdout == ""
    answers, original = pd.read_csv(tmp_path / "out.csv"), pd.read_csv(PENGUINS)
    pd.testing.assert_frame_equal(answers[original.columns], original)
    assert (answers["prediction"] == answers["species"]).mean() > 0.98
    assert answers["prediction"].tolist() == mlp_tui.load(model).predict(original).tolist()
    assert answers.filter(like="probability_").sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-4)


def test_one_row_in_another_order_keeps_its_cells(model, save):
    result = predict(model, save([f"prediction,{HEADER}", f"007,{GENTOO}"]))
    header, row = result.stdout.splitlines()
    assert header.startswith(f"prediction,{HEADER},prediction_new,probability_Adelie,")
    assert row.startswith(f"007,{GENTOO},Gentoo,")


def test_gaps_unseen_categories_and_malformed_rows(model, save):
    result = predict(model, save([HEADER, ",Atlantis,,50,15.2,222,NA", "male,3", GENTOO]))
    assert [row["prediction"] for row in csv.DictReader(io.StringIO(result.stdout))] == ["Gentoo"] * 2
    assert "'Atlantis' on line 2" in result.stderr
    assert "line 3: left out" in result.stderr


def test_a_file_without_a_header_is_matched_by_position(model, save):
    header, row = predict(model, save(["Biscoe,50,15.2,222,5600,male,2008"])).stdout.splitlines()
    assert header.startswith("island,bill_length_mm,")
    assert ",Gentoo," in row


def test_a_missing_column_is_named(model, save):
    result = predict(model, save([HEADER.replace("island", "isle"), GENTOO]))
    assert "lacks the column 'island'" in str(result.exception)


def test_output_never_replaces_the_model_or_the_table(model, save):
    table = save([HEADER, GENTOO])
    for precious in (model, table):
        before = precious.read_bytes()
        assert "Choose another --output" in str(predict(model, table, "--output", precious).exception)
        assert precious.read_bytes() == before


def test_output_replaces_only_earlier_predictions(cli, model, save):
    table, other = save([HEADER, GENTOO]), save([HEADER, GENTOO, GENTOO], "training.csv")
    assert "other than predictions" in cli("predict", model, table, "--output", other).error()
    assert other.read_text().count(GENTOO) == 2
    assert "out.csv" in cli("predict", model, table, "--output", "out.xlsx").error()
    out = save("", "out.csv")
    for rows in (other, table):
        assert cli("predict", model, rows, "--output", out).status == 0
    assert out.read_text() == cli("predict", model, table, "--output", "-").out


def test_awkward_cells_come_back_as_they_were(model, tmp_path):
    notes = ['say "hi"', "a,b", "two\nlines", "-7.5", "", "é 鳥"]
    rows = pd.read_csv(PENGUINS, nrows=len(notes)).assign(note=notes)
    rows.to_csv(tmp_path / "rows.csv", index=False)
    answered = csv.DictReader(io.StringIO(predict(model, tmp_path / "rows.csv").stdout))
    assert [row["note"] for row in answered] == notes


def test_formulas_and_escape_codes_stay_text_in_names_cells_and_labels(save, tmp_path):
    rows = [f"-{n}.5,{['=SUM(A1)', '@b'][n // 20]}" for n in range(40)]
    mlp_tui.train(save(["size,kind", *rows]), target="kind", output=tmp_path / "net.mlp")
    result = predict(tmp_path / "net.mlp", save(["size,=A2", "-1.5,\x1b[31m[bold]"], "new.csv"))
    header, row = csv.reader(io.StringIO(result.stdout))
    assert header[:2] == ["size", "'=A2"]
    assert row[:2] == ["-1.5", "\\x1b[31m[bold]"]
    assert row[2] in ("'=SUM(A1)", "'@b")


@pytest.mark.parametrize("cell", ["-3", "-1,5", "+1e-3", "-", "a=b", "two\nlines"])
def test_harmless_cells_are_unchanged(cell):
    assert inert(cell) == cell


@pytest.mark.parametrize("cell", ["-1+A1", " =1", "\t=1", "+cmd", "@A1"])
def test_formulas_are_quoted(cell):
    assert inert(cell) == f"'{cell}"


def test_a_column_in_another_unit_is_refused(tmp_path):
    rows = pd.DataFrame(
        {"mass": [f"{40 + 7 * n % 47} kg" for n in range(94)], "label": [7 * n % 47 > 23 for n in range(94)]}
    )
    mlp_tui.train(rows, target="label", output=tmp_path / "mass.mlp")
    saved = mlp_tui.load(tmp_path / "mass.mlp")
    assert saved.predict({"mass": ["45 KG", "80"]}).tolist() == [False, True]
    with pytest.raises(mlp_tui.MlpError, match="is in 'lb', but the network learned it in 'kg'"):
        saved.predict({"mass": ["100 lb"]})
