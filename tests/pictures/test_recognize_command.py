import json

import numpy as np
import pytest
from click.testing import CliRunner

from mlp_tui.cli.recognize import recognize
from mlp_tui.pictures.pgm import write_pgm
from mlp_tui.rebuild.samples import draw


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_pgm(tmp_path / "lines.pgm", np.block([[draw(4), draw(2)], [draw(0), draw(7)]]))
    write_pgm(tmp_path / "many.pgm", np.hstack([draw(3, 50)] * 13))
    write_pgm(tmp_path / "blank.pgm", np.zeros((40, 40), np.uint8))
    (tmp_path / "notes.png").write_text("not a picture")


def run(*arguments):
    return CliRunner().invoke(recognize, arguments, standalone_mode=False, catch_exceptions=False)


def test_json_has_every_file_in_order_even_after_a_bad_one():
    result = run("notes.png", "lines.pgm", "blank.pgm", "--json")
    bad, lines, blank = json.loads(result.stdout)
    assert result.return_value == 1
    assert bad.keys() == {"file", "error"} and "notes.png is not a picture" in result.stderr
    assert lines["text"] == "42\n07"
    assert [np.argmax(found["scores"]) for found in lines["digits"]] == [4, 2, 0, 7]
    assert blank == {"file": "blank.pgm", "text": "", "digits": [], "others": []}


def test_piped_output_is_plain():
    result = run("lines.pgm", "blank.pgm", "many.pgm")
    assert result.return_value == 0
    assert result.stdout.isascii() and "\x1b" not in result.stdout and "@" in result.stdout
    assert "lines.pgm: 42 / 07\n" in result.stdout and "blank.pgm: no digit found\n" in result.stdout
    assert result.stdout.count("%") == 3 * (4 + 13)


def test_json_gives_each_box_in_the_pictures_own_pixels(tmp_path):
    write_pgm(tmp_path / "large.pgm", np.pad(draw(7), ((1700, 150), (900, 950))))
    rows, columns = np.nonzero(draw(7))
    (found,) = json.loads(run("large.pgm", "--json").stdout)[0]["digits"]
    box = np.add([columns.min(), rows.min(), columns.max(), rows.max()], [900, 1700, 900, 1700])
    assert found["box"] == pytest.approx(box, abs=4) and len(found["scores"]) == 10


def test_a_pattern_that_the_shell_left_is_expanded(tmp_path):
    write_pgm(tmp_path / "[lm]any.pgm", draw(1))
    entries = json.loads(run("?????.pgm", "[lm]any.pgm", "*.jpg", "--json").stdout)
    assert [entry["file"] for entry in entries] == ["blank.pgm", "lines.pgm", "[lm]any.pgm", "*.jpg"]
    assert "error" in entries[-1]
