from dataclasses import replace

import mlp_tui
from mlp_tui.handwriting import read_picture
from mlp_tui.rebuild import reader as rebuilding
from mlp_tui.rebuild.samples import draw
from mlp_tui.runs.retesting import held_out


def test_a_small_rebuild_gives_a_reader_like_the_shipped_one(reader, tmp_path, monkeypatch):
    monkeypatch.setattr(rebuilding, "SCRIPTED", 300)
    monkeypatch.setattr(rebuilding, "SETTINGS", replace(rebuilding.SETTINGS, hidden=(64,), epochs=2))
    rebuilding.write_reader(tmp_path / "reader.mlp.gz")
    rebuilt = mlp_tui.load(tmp_path / "reader.mlp.gz")
    assert rebuilt.classes == reader.classes
    assert held_out(rebuilt).scores["test_accuracy"] > 0.9
    assert read_picture(draw(3), rebuilt).text == "3"
