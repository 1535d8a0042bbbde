"""What `train` reports."""

import pytest

from mlp_tui import paths

PUBLISHED = [10.10, 93.94, 95.73, 96.19, 96.63, 96.97, 97.34, 97.20, 97.42, 97.45, 97.37]
PENGUINS = paths.ASSETS / "penguins.csv"


def test_mnist_gives_the_published_figures_and_its_file_scores_the_same(cli):
    result = cli("train", "mnist", "--json")
    report = result.json
    assert (result.status, result.err, report["warnings"]) == (0, "", [])
    assert [100 * epoch["test_accuracy"] for epoch in report["history"]] == pytest.approx(PUBLISHED, abs=0.05)
    assert [epoch["epoch"] for epoch in report["history"]] == list(range(11))
    assert report["history"][0]["train_loss"] is None
    assert report["history"][1]["train_loss"] == pytest.approx(0.0181, abs=0.0001)
    assert (report["layers"], report["classes"], report["epochs"]) == ([784, 100, 10], list("0123456789"), 10)
    assert [report[f"{part}_examples"] for part in ("train", "validation", "test")] == [60_000, 0, 10_000]
    assert report["baseline_accuracy"] == 0.1135
    assert sum(report["confusion"][digit][digit] for digit in range(10)) / 10_000 == report["test_accuracy"]
    assert sum(report["confusion"][1]) == 1135  # Rows are the true classes.
    assert report["examples_per_second"] * report["train_seconds"] == pytest.approx(600_000)

    scored = cli("evaluate", report["model"], "mnist", "--json").json
    for key in ("test_examples", "test_accuracy", "baseline_accuracy", "confusion", "classes"):
        assert scored[key] == report[key]


@pytest.mark.parametrize(
    ("words", "learned", "epochs"),
    [
        ("xor", True, range(4000, 4101)),
        ("XOR --recipe Perceptron", False, [1000]),
        ("or --recipe perceptron", True, [2]),
        ("and", True, range(10_000)),
        ("nor", True, range(10_000)),
        ("xor --limit 1", False, range(10_000)),
        ("xor --epochs 0", False, [0]),
    ],
)
def test_gates_say_whether_they_were_learned(cli, words, learned, epochs):
    result = cli("train", *words.split(), "--json")
    assert (result.status, result.json["learned"]) == (0, learned)
    assert result.json["epochs"] in epochs


def test_text_has_a_line_per_epoch_and_a_confusion_matrix(cli, home):
    result = cli("train", "mnist", "--limit", 500, "--epochs", 3)
    rows = [line.split() for line in result.out.splitlines()]
    assert [row[0] for row in rows if len(row) in (2, 3) and row[-1].endswith("%")] == list("0123")
    assert [row[0] for row in rows if len(row) == 12] == list("0123456789")
    assert rows[-1] == ["Saved", "to", str(home / "models" / "mnist-1.mlp")]
    assert not {"\x1b", "\r"} & set(result.out + result.err)


def test_a_diagnosis_goes_to_standard_error(cli):
    result = cli("train", "xor", "--recipe", "perceptron")
    assert result.status == 0 and "Gave up after 1,000 epochs" in result.out
    assert "linearly separable" in result.err and "linearly separable" not in result.out


def test_tables_report_their_columns(cli, tmp_path):
    words = ["--target", "1", "--drop", "year", "--event-weight", "body_mass_g", "--epochs", 2, "--json"]
    rows = [
        line for line in PENGUINS.read_text("utf-8").splitlines() if "NA" not in line and "Chin" not in line
    ]
    (tmp_path / "two.csv").write_text("\n".join(rows))
    report = cli("train", "two.csv", *words).json
    roles = {column["name"]: column["role"] for column in report["columns"] if column["why"]}
    assert [roles[name] for name in ("species", "island", "bill_depth_mm", "body_mass_g", "year")] == [
        *("target", "category", "number", "weight", "dropped")
    ]
    assert report["ams"] > 0 and "learned" not in report


@pytest.mark.parametrize(
    "option",
    [
        *("--recipe tabular_mlp", "--hidden 5,4", "--activation relu", "--loss squared", "--rate 0.3"),
        *("--schedule decay", "--momentum 0.5", "--l2 0.01", "--batch-size 7", "--limit 50", "--seed 2"),
        *("--validation 0.2", "--patience 1", "--init he", "--noise 0.3", "--inputs squares"),
        "--stop-after 400",
    ],
)
def test_every_option_changes_the_run(cli, option):
    def losses(*words):
        history = cli("train", "moons", "--epochs", 3, "--json", *words).json["history"]
        return [epoch["test_loss"] for epoch in history]

    assert losses() == losses() != losses(*option.split())


def test_watch_takes_the_same_options_as_train(cli):
    def flags(name):
        return {line.split()[0] for line in cli(name, "--help").out.splitlines() if line.startswith("  --")}

    assert flags("train") - flags("watch") == {"--json"}
    assert {"--augment", "--missing", "--test", "--labels", "--test-labels"} < flags("train")


def test_a_name_wins_over_a_file_and_says_so(cli, tmp_path):
    (tmp_path / "xor").write_text("exemples 2; entrees 1; 0/1; 1/0;")
    named = cli("train", "xor", "--epochs", 1, "--json")
    assert named.json["layers"][0] == 2 and "./xor" in named.err
    assert cli("train", "./xor", "--epochs", 1, "--json").json["layers"][0] == 1


def test_a_users_own_gate_gets_a_name(cli, home):
    (home / "truth_tables").mkdir(parents=True)
    (home / "truth_tables" / "Half-Adder.txt").write_text(
        "exemples 4; entrees 2; sorties 2; 0/0/0/0; 0/1/0/1; 1/0/0/1; 1/1/1/0;"
    )
    report = cli("train", "half-adder", "--json").json
    assert report["learned"] and report["classes"] == ["00", "01", "10", "11"]
