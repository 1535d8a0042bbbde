from xml.etree import ElementTree

import pytest

from benchmarks import report
from benchmarks.jobs import FRAMEWORKS, Job
from benchmarks.peers import OURS
from benchmarks.race import race


def results(ours):
    seconds = dict(zip((OURS, *FRAMEWORKS, "JAX"), (ours, 0.9, 0.6, 0.8, 0.7, 0.001), strict=True))
    line = {"section": "datasets", "job": "mnist", "shape": "784-10", "examples": 5, "seconds": seconds}
    return {"one": [line | {"accuracy": dict.fromkeys(seconds, 0.5)}]}


def test_the_ratio_is_to_the_fastest_rival_and_a_miss_is_said():
    assert report.section_table("datasets", results(0.2)).endswith("| **3.0x** |")
    assert report.section_table("datasets", results(0.4)).endswith("| **1.5x** (missed) |")
    assert len(ElementTree.fromstring(report.chart(results(0.2))).findall("{*}circle")) == 1


@pytest.mark.parametrize("old", ["", "old\n"])
def test_writing_replaces_only_its_own_block(tmp_path, monkeypatch, old):
    monkeypatch.setattr(report, "PAGE", tmp_path / "page.md")
    report.PAGE.write_text(f"<!-- a -->\n{old}<!-- end -->\n<!-- b -->\nkept\n<!-- end -->\n", "utf-8")
    report.place_in_docs("a", "new")
    assert (
        report.PAGE.read_text("utf-8")
        == "<!-- a -->\n\nnew\n\n<!-- end -->\n<!-- b -->\nkept\n<!-- end -->\n"
    )


def test_a_race_gives_both_libraries_the_same_job():
    line = race(Job("small", hidden=(20,), rate=0.05, epochs=4), (OURS, "scikit-learn"), repeats=1)
    assert (line["shape"], line["examples"]) == ("40-20-5", 4 * 4096)
    assert min(line["accuracy"].values()) > 0.65
