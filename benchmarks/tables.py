"""Reproduce the accuracy figures in docs/published-results.md.

    python benchmarks/tables.py FOLDER [titanic] [protocol]

FOLDER has a folder of files for each dataset, named after it. Nothing is downloaded.
"""

import os
import shutil
import statistics
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

import mlp_tui
from mlp_tui.readers.named import NAMED

STAND_INS = {"higgsml": "sample-10k.csv.gz", "dimuon": "stand-in-2010.csv.gz"}
PUBLISHED_RANGES = {"banknote": (0.933, 0.980), "wine_quality": (0.532, 0.573), "covertype": (0.600, 0.639)}


def install(folder: Path) -> None:
    """Copy each dataset's files, or else its stand-in, to where mlp-tui looks for them."""
    for name, source in NAMED.items():
        for file in source.checksums:
            copies = [
                path for each in (file, STAND_INS.get(name, file)) if (path := folder / name / each).exists()
            ]
            if copies and not source.shipped:
                source.folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(copies[0], source.folder / file)


def reports(data: Any, seeds: Iterable[int], **options: Any) -> list[dict[str, Any]]:
    return [mlp_tui.train(data, seed=seed, **options).report or {} for seed in seeds]


def show(name: str, runs: list[dict[str, Any]], note: str = "") -> None:
    first, scores = runs[0], [run["test_accuracy"] for run in runs]
    print(
        f"{name:<18}{'-'.join(map(str, first['layers'])):<20}"
        f"{first['train_examples'] + first['validation_examples']:>7} /{first['test_examples']:>7}  "
        f"first {scores[0]:.4f}  median {statistics.median(scores):.4f}  mean {statistics.mean(scores):.4f}  "
        f"{min(scores):.4f}-{max(scores):.4f}  baseline {first['baseline_accuracy']:.4f}  {note}",
        flush=True,
    )


def titanic(folder: Path) -> None:
    """Seeds 1 to 10."""
    seeds, files = range(1, 11), folder / "titanic"
    pandas_files = {"labels": "y_train.csv", "test": "x_test.csv", "test_labels": "y_test.csv"}
    others = {option: files / name for option, name in pandas_files.items()}
    show("titanic", reports("titanic", seeds))
    show("pandas files", reports(files / "x_train.csv", seeds, recipe="titanic", **others))
    show("  recipe table", reports(files / "x_train.csv", seeds, **others))
    show("kaggle-train.csv", reports(files / "kaggle-train.csv", seeds, target="Survived"))
    show("titanic.csv", reports(files / "titanic.csv", seeds, target="survived"))


def protocol(folder: Path) -> None:
    """mantissa-mlp's protocol, with seeds 0 to 19."""
    for name in (*PUBLISHED_RANGES, "mnist", "higgsml", "dimuon"):
        recipe = "higgs_mlp" if name == "higgsml" else "tabular_mlp"
        runs, note = reports(name, range(20), recipe=recipe, balanced=True), ""
        if name in PUBLISHED_RANGES:
            low, high = PUBLISHED_RANGES[name]
            note = f"{sum(low <= round(run['test_accuracy'], 3) <= high for run in runs)} of 20 in range"
        if "ams" in runs[0]:
            note = (
                f"AMS first {runs[0]['ams']:.2f}, median {statistics.median(run['ams'] for run in runs):.2f}"
            )
        show(name, runs, note)
    runs = reports("xor", range(20), recipe="xor_net")
    show("xor_net", runs, f"{sum(run['test_accuracy'] == 1 for run in runs)} of 20 solve it")


SECTIONS = {section.__name__: section for section in (titanic, protocol)}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
def main(folder: Path, sections: tuple[str, ...]) -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MLP_TUI_HOME"] = home
        install(folder)
        for name in sections or SECTIONS:
            print(f"\n{name}: {SECTIONS[name].__doc__}")
            SECTIONS[name](folder)


if __name__ == "__main__":
    main()
