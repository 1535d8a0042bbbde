"""A user's mistake gets one sentence that names it, and the right exit status."""

import gzip
import os

import pytest

from mlp_tui import paths

ROWS = [f"{row % 7},{row % 5 / 2},{'yes' if row % 7 > 3 else 'no'}" for row in range(60)]


def write_table(path, rows, header="a,b,label"):
    path.write_text("\n".join([header, *rows]), "utf-8")
    return path


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("trian xor", "Did you mean train?"),
        ("mnist", "watch, train"),
        ("xor", "write watch, train or compare before it"),
        ("train", "DATA"),
        ("runs show", "delete, list, rename"),
        ("predict", "MODEL TABLE"),
        ("train xor --lr 0.1", "Did you mean --rate?"),
        ("train xor --theme dark", "`mlp-tui train --help`"),
        ("--json runs", "after its name"),
        ("train xor --epoch 3", "--epochs"),
        ("train xor --epochs -1", "--epochs"),
        ("train xor --epochs 1e3", "--epochs"),
        ("train xor --rate 0", "--rate"),
        ("train xor --rate nan", "--rate"),
        ("train xor --rate inf", "--rate"),
        ("train xor --momentum 1", "--momentum"),
        ("train xor --validation 20", "--validation"),
        ("train xor --hidden 4,0", "--hidden"),
        ("train xor --hidden -4", "--hidden"),
        ("train xor --hidden 64 32", "64,32"),
        ("train xor --loss hinge", "cross-entropy"),
        ("export 0 out", "N"),
        ("export 10001 out", "10000"),
        ("--fps 0", "--fps"),
    ],
)
def test_bad_usage_is_status_2(cli, words, named):
    result = cli(*words.split())
    assert named in result.error(2) and not result.out


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("train minst", "Did you mean mnist?"),
        ("train absent.csv", "absent.csv"),
        ("train ~$book.csv", "~$book.csv"),
        (f"train {'long' * 100}", "longlong"),
        ("train .", "no subfolders of pictures"),
        ("train higgsml", "mlp-tui datasets download higgsml"),
        ("train xor --target 2", "--target"),
        ("train xor --noise 1", "--noise is for"),
        ("train xor --augment", "images"),
        ("train xor --recipe perceptron --hidden 3", "--hidden"),
        ("train xor --hidden 1000000", "100,000"),
        ("train xor --hidden 50000,50000", "50,000,000"),
        ("train xor --validation 0.01", "too few"),
        ("train and --inputs squares", "two features"),
        ("train penguins --target beak", "beak"),
        ("evaluate absent.mlp xor", "absent.mlp"),
        ("evaluate . xor", "folder"),
        ("compare xor --vary learning_rate=1,2", "Did you mean rate?"),
    ],
)
def test_bad_input_is_status_1_and_leaves_nothing_behind(cli, home, words, named):
    result = cli(*words.split(), "--json")
    assert named in result.error() and not result.out and not home.exists()


def test_an_empty_name_is_not_the_current_folder(cli):
    assert "no file or dataset called ''" in cli("train", "").error()


def test_a_file_of_another_kind_is_named_as_such(cli):
    assert "folder" in cli("train", paths.ASSETS / "mnist" / "t10k-labels-idx1-ubyte.gz").error()
    assert "is a network" in cli("train", paths.READER).error()
    assert "not a network" in cli("evaluate", paths.ASSETS / "penguins.csv", paths.READER).error()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_and_not_read_in_part(cli):
    os.mkfifo("rows.csv")
    assert "pipe" in cli("train", "rows.csv").error()


def test_a_rate_of_a_million_diverges_or_is_diagnosed(cli):
    result = cli("train", "penguins", "--rate", 1e6, "--json")
    assert "Try a rate of" in result.error()
    assert (result.json["status"], result.json["test_accuracy"]) == ("diverged", None)
    saturated = cli("train", "mnist", "--rate", 1e6, "--limit", 2000, "--epochs", 2)
    assert "rate" in saturated.err


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ([row.replace("yes", "no") for row in ROWS], "one"),
        (ROWS[:1], "row"),
        ([], "row"),
    ],
    ids=["one class", "one row", "no row"],
)
def test_a_table_with_nothing_to_learn(cli, tmp_path, rows, named):
    assert named in cli("train", write_table(tmp_path / "t.csv", rows), "--target", "label").error()


@pytest.mark.parametrize("cell", ["NaN", "inf", "-Infinity", "1e999"])
def test_a_cell_that_is_not_finite_is_a_gap(cli, tmp_path, cell):
    def history(first):
        table = write_table(tmp_path / "t.csv", [f"3,{first},no", *ROWS])
        return cli("train", table, "--target", "label", "--epochs", 3, "--json").json["history"]

    assert history(cell) == history("")


@pytest.mark.parametrize(
    ("trained_on", "scored_on", "named"),
    [
        ("xor", "mnist", "takes 2 inputs, but mnist has 784"),
        ("xor", "and", "takes 2 inputs, but and has 3"),
        ("xor", "moons", "never taught"),
        ("xor", paths.ASSETS / "penguins.csv", "not trained on a table"),
        ("penguins", "xor", "table rows"),
        ("penguins", "t.csv", "island"),
    ],
)
def test_a_network_that_does_not_fit_the_data(cli, tmp_path, trained_on, scored_on, named):
    write_table(tmp_path / "t.csv", ROWS)
    cli("train", trained_on, "--epochs", 1, "--output", "n.mlp")
    assert named in cli("evaluate", "n.mlp", scored_on).error()


def test_a_gzip_file_past_the_limit_is_refused_before_it_is_unpacked(cli, tmp_path):
    # Were it unpacked, the false size at its end would be reported as damage.
    content = gzip.compress(b"a,b\n" + b"1,2\n" * 800_000, 0)[:-4] + (3 * 2**30).to_bytes(4, "little")
    (tmp_path / "big.csv.gz").write_bytes(content)
    assert "2,048 MB" in cli("train", "big.csv.gz").error()


@pytest.mark.skipif(os.name == "nt", reason="a file's name cannot hold an escape code there")
def test_users_text_stays_text(cli, tmp_path):
    red, title = "[bold]\x1b[31mred", "\x1b]0;title\x07"
    rows = [row.replace("yes", red).replace("no", "=SUM(A1)") for row in ROWS]
    table = write_table(tmp_path / "[b]\x1b[2J.csv", rows, f"a,{title},label")
    results = [
        cli("train", table, "--target", "label", "--epochs", 2, "--output", "\x1b[5m.mlp"),
        cli("evaluate", "\x1b[5m.mlp", table),
        cli("train", table, "--target", "label", "--epochs", 2, "--json"),
    ]
    assert [result.status for result in results] == [0, 0, 0]
    assert set(results[2].json["classes"]) == {red, "=SUM(A1)"}
    assert r"[b]\x1b[2J" in results[0].out and r"\x1b]0;title\x07" in results[0].out
    assert r"[bold]\x1b[31" in results[1].out and "=SUM(A1)" in results[1].out
    results += [cli("train", table, "--target", title + "s"), cli("train", title), cli(title)]
    assert all(line.isprintable() for result in results for line in (result.out + result.err).split("\n"))
