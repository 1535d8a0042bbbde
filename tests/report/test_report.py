import csv
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
OTHERS = "island,sex,year,bill_depth_mm"  # Without these, penguins fit on a map.
HOSTILE = "<script>alert(1)</script>", "$\\frac{a$ & 日本"


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(Path(folder, "index.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += f" {data}"


def words_in(figure):
    return [element.text for element in ElementTree.parse(figure).iterfind(".//{*}text")]


def figures_in(folder):
    return {file.stem for file in Path(folder).glob("*.svg")}


def history(folder):
    with Path(folder, "history.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def table(cli):
    generator = np.random.default_rng(0)
    first, second, third = generator.normal(size=(3, 200)).round(3)
    kind = np.where(first + generator.normal(0, 0.4, 200) > 0, HOSTILE[0], HOSTILE[1])
    pd.DataFrame({HOSTILE[1]: first, "b": second, "c": third, "kind": kind}).to_csv("t.csv", index=False)
    return "t.csv", "--epochs", 5, "--hidden", 4, "--members", 2


def test_a_shapes_report_has_its_figures_its_score_and_its_curves(cli):
    trained = cli("train", "moons", "--epochs", 20, "--json").json
    assert cli("report", "moons-1", "--output", "out").status == 0
    assert figures_in("out") == {"loss", "accuracy", "scores", "map", "confusion", "weights"}
    page, (low, high) = Page("out"), trained["test_interval"]
    assert f"{trained['test_accuracy']:.1%}" in page.text and f"{low:.1%} to {high:.1%}" in page.text
    assert {"Epoch", "training", "test"} <= set(words_in("out/loss.svg"))
    assert {str(max(row)) for row in trained["confusion"]} <= set(words_in("out/confusion.svg"))
    assert [float(row["test_loss"]) for row in history("out")] == [e["test_loss"] for e in trained["history"]]
    assert all(link.startswith("data:") or Path("out", link).is_file() for link in page.links)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sine --epochs 5", {"fit", "residuals"}),
        ("mnist --limit 200 --hidden 5 --epochs 1", {"tiles", "mistakes", "confusion"}),
        ("xor --recipe perceptron --inputs product", {"map"}),
        ("circle --epochs 0", {"map"}),
        (f"penguins --epochs 2 --target body_mass_g --drop {OTHERS},species,bill_length_mm", {"fit"}),
        (
            f"penguins --epochs 2 --members 1 --drop {OTHERS},body_mass_g",
            {"map", "columns"},
        ),
        (
            f"penguins --epochs 2 --target body_mass_g --drop {OTHERS},species",
            {"map"},
        ),
    ],
)
def test_each_kind_of_run_gets_the_figures_that_suit_it(cli, command, expected):
    cli("train", *command.split(), "--output", "m.mlp")
    assert cli("report", "m.mlp", "--output", "out").status == 0
    assert figures_in("out") >= expected
    assert ("95% interval" in Page("out").text) == ("xor" not in command)


def test_runs_share_an_axis_only_if_it_means_the_same_for_them(cli):
    for options in ("moons", "moons --rate 0.1", "moons --loss squared", "blobs"):
        cli("train", *options.split(), "--epochs", 3)
    cli("report", "moons-1", "moons-2", "moons-3", "blobs-1", "--output", "out")
    runs_in = {
        name: [word[:7] for word in words_in(f"out/{name}.svg") if word.startswith(("moons-", "blobs-"))]
        for name in ("loss", "loss-2", "accuracy")
    }
    assert runs_in == {
        "loss": ["moons-1", "moons-2"],
        "loss-2": ["moons-3"],
        "accuracy": ["moons-1", "moons-2", "moons-3"],
    }
    assert "Loss on blobs" in words_in("out/loss-3.svg")
    assert {row["run"] for row in history("out")} == {"moons-1", "moons-2", "moons-3", "blobs-1"}


def test_users_text_stays_text(cli, table):
    name = "=1+1 & $x$"
    cli("train", *table, "--output", f"{name}.mlp")
    assert cli("report", f"{name}.mlp", "--output", "out").status == 0
    page = Page("out")
    assert "script" not in page.tags and HOSTILE[0] in page.text and "first of 2 members" in page.text
    assert HOSTILE[1] in words_in("out/columns.svg") and name in words_in("out/scores.svg")
    assert all(words_in(figure) for figure in Path("out").glob("*.svg"))
    assert history("out")[0]["run"] == f"'{name}"


def test_what_is_missing_is_said(cli, table):
    trained = cli("train", *table, "--output", "m.mlp", "--json").json
    Path("t.csv").unlink()
    result = cli("report", "m.mlp", SAMPLES / "circle.mlp.gz", "--output", "out")
    text = Page("out").text
    for said in ("m: The data that this network learned from is not on", "circle: Its file holds no curves"):
        assert said in result.err and said.partition(": ")[2] in text
    assert f"{trained['test_accuracy']:.1%} accuracy (as noted)" in text
    assert {"run-1-weights", "run-2-map", "loss"} <= figures_in(
        "out"
    ) and "run-1-confusion" not in figures_in("out")


def test_only_an_earlier_reports_files_are_replaced(cli):
    cli("train", "sine", "--epochs", 2)
    Path("out").mkdir()
    Path("out/mine.svg").write_text("mine")
    cli("report", "sine-1", "--output", "out")
    cli("report", SAMPLES / "penguins.mlp", "--output", "out")
    assert figures_in("out") == {"mine", "weights"}
    for name in ("weights.svg", "history.csv", "index.html", "fit.svg"):
        shutil.copytree("out", folder := Path(f"with-{name}"))
        with (folder / name).open("a") as file:
            file.write("my own words")
        before = {file: file.read_bytes() for file in folder.iterdir()}
        assert name in cli("report", "sine-1", "--output", folder).error()
        assert before == {file: file.read_bytes() for file in folder.iterdir()}


def test_mistakes_are_named_and_nothing_is_written(cli, home):
    Path("file").write_text("text")
    assert "nowhere" in cli("report", "nowhere", "--output", "out").error()
    assert "is a file" in cli("report", SAMPLES / "penguins.mlp", "--output", "file").error()
    assert not Path("out").exists()
    assert str(home / "reports" / "report-1" / "index.html") in cli("report", SAMPLES / "penguins.mlp").out


def test_nothing_else_imports_matplotlib():
    check = "import sys, mlp_tui.ui.app, mlp_tui.api, mlp_tui.report; assert 'matplotlib' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
