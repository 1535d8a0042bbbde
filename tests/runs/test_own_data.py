"""A network knows the data that it learned from, and is never scored on what it learned."""

import json
import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlp_tui
from mlp_tui import MlpError, paths
from mlp_tui.runs.retesting import held_out

QUICK = ("--epochs", 3, "--output", "m.mlp", "--json")


@pytest.fixture
def trained(cli, patients):
    return cli("train", "p.csv", "--target", "sick", *QUICK).json


def rewrite_notes(change):
    lines = Path("m.mlp").read_text().split("\n")
    at = next(number for number, line in enumerate(lines) if line.startswith("{"))
    notes = json.loads(lines[at])
    change(notes)
    lines[at] = json.dumps(notes)
    Path("m.mlp").write_text("\n".join(lines))


def test_its_test_rows_are_found_from_another_folder(cli, trained, tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert cli("evaluate", tmp_path / "m.mlp", "--json").json["confusion"] == trained["confusion"]


def test_its_data_is_found_beside_it_after_both_have_moved(cli, trained):
    Path("moved").mkdir()
    for name in ("m.mlp", "p.csv"):
        shutil.move(name, "moved")
    assert cli("evaluate", "moved/m.mlp", "--json").json["confusion"] == trained["confusion"]


def test_the_home_folders_name_is_not_saved(cli, patients, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    cli("train", "p.csv", "--target", "sick", *QUICK)
    assert tmp_path.name not in Path("m.mlp").read_text()


@pytest.mark.parametrize("form", ["same", "semicolons", "shuffled", "columns turned"])
def test_evaluate_on_its_own_table_scores_only_the_rows_that_it_never_saw(cli, patients, trained, form):
    table = {"shuffled": patients.sample(frac=1, random_state=1), "columns turned": patients.iloc[:, ::-1]}
    table.get(form, patients).to_csv("copy.csv", index=False, sep=";" if form == "semicolons" else ",")
    result = cli("evaluate", "m.mlp", "copy.csv", "--json")
    assert result.json["confusion"] == trained["confusion"] and "learned from" in result.err
    assert cli("evaluate", "m.mlp", "copy.csv", "--every-row", "--json").json["test_examples"] == 400


def test_rows_added_since_are_scored_and_a_mended_table_is_still_known(cli, patients, trained):
    later = patients[:30].assign(dose=patients.dose[:30] + 0.0005)
    pd.concat([patients, later]).to_csv("longer.csv", index=False)
    assert (
        cli("evaluate", "m.mlp", "longer.csv", "--json").json["test_examples"]
        == trained["test_examples"] + 30
    )
    patients.assign(dose=np.where(patients.index == 7, 0.5, patients.dose)).to_csv("mended.csv", index=False)
    assert (
        70
        < cli("evaluate", "m.mlp", "mended.csv", "--json").json["test_examples"]
        <= trained["test_examples"]
    )


def test_a_new_table_is_scored_on_every_row_in_silence(cli, patients, trained):
    patients.assign(height=patients.height + 0.0005).to_csv("new.csv", index=False)
    result = cli("evaluate", "m.mlp", "new.csv", "--json")
    assert result.json["test_examples"] == 400 and not result.err


def test_a_table_that_was_learned_whole_is_refused_and_its_test_file_is_found(cli, patients):
    patients[:300].to_csv("a.csv", index=False), patients[300:].to_csv("b.csv", index=False)
    trained = cli("train", "a.csv", "--target", "sick", "--test", "b.csv", *QUICK).json
    assert "learned from" in cli("evaluate", "m.mlp", "a.csv").error()
    assert cli("evaluate", "m.mlp", "--json").json["confusion"] == trained["confusion"]


def test_python_evaluates_rows_by_the_same_rule(patients):
    model = mlp_tui.train(patients, target="sick", epochs=3)
    with pytest.warns(UserWarning, match="learned from"):
        assert model.evaluate(patients)["confusion"] == model.report["confusion"]


def test_a_shape_is_scored_with_the_noise_that_it_was_trained_with(cli):
    trained = cli("train", "spiral", "--noise", 0.3, *QUICK).json
    assert cli("evaluate", "m.mlp", "spiral", "--json").json["confusion"] == trained["confusion"]
    assert "other noise" in cli("evaluate", "m.mlp", "spiral", "--noise", 0).err


def test_a_table_of_release_0_1_is_known_by_its_test_rows(cli):
    sample = Path(__file__).parents[1] / "formats" / "samples" / "penguins-held-out.mlp"
    shutil.copy(paths.ASSETS / "penguins.csv", "birds.csv")
    for data in ([], ["birds.csv"], ["penguins"]):
        assert cli("evaluate", sample, *data, "--json").json["test_examples"] == 86


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs FIFOs")
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "place", ["/dev/stdin", "/dev/zero", "fifo", "a\0b", "secret.csv", "absent.csv", "."]
)
def test_a_strangers_file_opens_nothing_and_reveals_nothing(trained, patients, version, place):
    os.mkfifo("fifo")
    patients.assign(dose=patients.dose[::-1].to_numpy()).to_csv("secret.csv", index=False)

    def point_elsewhere(notes):
        if version == 1:
            del notes["record"]
            notes |= {"command": f"{notes['command']} --test '{place}'", "held_out": 1}
        else:
            notes["record"]["options"]["test"] = place
            notes["record"]["files"]["test"] = notes["record"]["files"]["data"] | {"place": place}

    rewrite_notes(point_elsewhere)
    with pytest.raises(MlpError, match=r"^The data that this network learned from is not on this computer"):
        held_out(mlp_tui.load("m.mlp"), Path("m.mlp"))


@pytest.mark.parametrize("junk", [7, "x", [1], {"a": [1]}, {"a": "b"}, [{"sizes": [-1]}], 1e999])
def test_a_damaged_record_is_an_error_or_harmless(cli, trained, home, junk):
    whole = Path("m.mlp").read_text()
    keys = mlp_tui.load("m.mlp").record.to_notes()["record"]
    for key in keys:
        Path("m.mlp").write_text(whole)
        rewrite_notes(lambda notes, key=key: notes["record"].update({key: junk}))
        (home / "models").mkdir(parents=True, exist_ok=True)
        shutil.copy("m.mlp", home / "models")
        assert (
            cli("evaluate", "m.mlp").status in (0, 1)
            and cli("runs").status == cli("runs", "--json").status == 0
        )


def visits(first, count):
    """Ten rows of each patient, whose readings and answer are their own."""
    generator = np.random.default_rng(first)
    readings = np.repeat(generator.normal(size=(count, 3)), 10, axis=0)
    readings += generator.normal(0, 0.1, readings.shape)
    return pd.DataFrame(readings.round(3), columns=["a", "b", "c"]).assign(
        patient=np.repeat([f"p{first + number}" for number in range(count)], 10),
        sick=np.repeat(generator.choice(["yes", "no"], count), 10),
    )


@pytest.mark.parametrize("split", [("--group", "patient"), ("--split", "time"), ("--drop", "patient")])
def test_grouped_rows_keep_their_wide_interval_when_tested_again(cli, split):
    rows = visits(0, 60).assign(c=np.arange(600) / 100)
    rows.to_csv("visits.csv", index=False), rows[::-1].to_csv("reversed.csv", index=False)
    trained = cli("train", "visits.csv", "--target", "sick", "--members", 1, *split, "--json").json
    low, high = trained["test_interval"]
    assert high - low > 0.25  # As many unrelated rows would give 0.16.
    for data in ([], ["reversed.csv"]):
        again = cli("evaluate", "visits-1", *data, "--json").json
        assert again["test_interval"] == pytest.approx([low, high])


def test_new_rows_are_grouped_as_test_rows_would_be():
    old, new = visits(0, 40), visits(100, 20)
    model = mlp_tui.train(old, target="sick", group="patient", test=new, members=1, epochs=20)
    assert model.evaluate(new)["test_interval"] == pytest.approx(model.report["test_interval"])
    low, high = model.evaluate(new[10:])["test_interval"]
    assert high - low > 0.25


def test_a_part_of_its_own_table_is_scored_only_on_rows_that_it_never_saw():
    generator = np.random.default_rng(0)
    rows = pd.DataFrame(generator.normal(size=(4000, 12)).round(3)).add_prefix("x")
    rows["coin"] = generator.choice(["heads", "tails"], len(rows))
    own, new = rows[:800], rows[800:]
    model = mlp_tui.train(own, target="coin", members=1, validation=0, l2=0, shrink=0, dropout=0, epochs=60)
    assert model.score(own[:300], own.coin[:300]) > 0.85
    for part in (own[:300], own[own.x0 > 0], rows[:1200].sample(frac=1, random_state=0)):
        with pytest.warns(UserWarning, match="never saw"):
            assert model.evaluate(part)["test_accuracy"] < 0.65
    for size in (1, 5, 20, 100):
        assert {model.evaluate(new[size * n :][:size])["test_examples"] for n in range(10)} == {size}


def test_a_saved_network_knows_a_part_of_its_table_from_the_table_and_keeps_no_row(tmp_path):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 4)).round(3)).add_prefix("x")
    rows["sick"] = np.where(rows.x0 > 0, "yes", "no")
    rows.to_csv(tmp_path / "all.csv", index=False, sep=";")
    trained = mlp_tui.train(tmp_path / "all.csv", target="sick", members=1, output=tmp_path / "m.mlp")
    with pytest.warns(UserWarning, match="never saw"):
        scored = [model.evaluate(rows[:40]) for model in (trained, mlp_tui.load(tmp_path / "m.mlp"))]
    assert scored[0] == scored[1] and scored[0]["test_examples"] < 20
    assert held_out(mlp_tui.load(tmp_path / "m.mlp")).warnings == ()
    (tmp_path / "all.csv").unlink()
    for shared in (mlp_tui.load(tmp_path / "m.mlp"), pickle.loads(pickle.dumps(trained))):
        assert shared.evaluate(rows[:40])["test_examples"] == 40


def test_new_rows_that_repeat_by_nature_are_all_scored():
    generator = np.random.default_rng(0)
    rows = pd.DataFrame(generator.choice(["a", "b", "c"], (3000, 6))).add_prefix("x")
    model = mlp_tui.train(rows[:2000], target="x0", members=1, epochs=1)
    assert model.evaluate(rows[2000:])["test_examples"] == 1000


def test_evaluate_says_which_options_do_nothing_and_what_to_do_without_the_data(cli):
    shutil.copy(paths.ASSETS / "penguins.csv", "p.csv")
    cli("train", "p.csv", "--target", "species", "--drop", "year", *QUICK)
    assert "--drop changes nothing" in cli("evaluate", "m.mlp", "p.csv", "--drop", "island").err
    assert "--drop" not in cli("evaluate", "m.mlp", "p.csv", "--drop", "year").err
    Path("p.csv").unlink()
    assert "Give the DATA" in cli("evaluate", "m.mlp").error()
    cli("train", "moons", *QUICK)
    assert not cli("evaluate", "m.mlp", "moons", "--noise", 0.05).err
