"""The figures of docs/handwriting.md: `python benchmarks/handwriting.py [FOLDER] [--recipes]`.

Each folder inside FOLDER is scored by itself. A picture's label is its digits, with `-` between lines. It
stands in FOLDER/LABELS.tsv, after the picture's path, or else starts the picture's name and ends at `_`.
A folder that holds `train` and `test`, each with a subfolder for each class, has symbols that are no digits.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
from PIL import Image

import mlp_tui
from mlp_tui.handwriting import read_picture
from mlp_tui.paths import ASSETS, READER
from mlp_tui.readers.catalogue import mnist_test
from mlp_tui.rebuild.samples import draw
from mlp_tui.runs.model import Model

COMMAND = [sys.executable, "-m", "mlp_tui"]


def edit_distance(first: str, second: str) -> int:
    row = list(range(len(second) + 1))
    for place, letter in enumerate(first, 1):
        above, row = row, [place]
        for index, other in enumerate(second):
            row.append(min(above[index] + (letter != other), above[index + 1] + 1, row[index] + 1))
    return row[-1]


def pictures_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())


def labels_in(folder: Path) -> dict[Path, str]:
    table = folder / "LABELS.tsv"
    rows = [line.split("\t") for line in table.read_text("utf-8").splitlines()] if table.exists() else []
    return {folder / row[0]: row[1] for row in rows}


def score_digits(folder: Path, labels: dict[Path, str], model: Model) -> None:
    """Only digits and line ends are compared, since the labels hold nothing else."""
    count: Counter[str] = Counter()
    for file in pictures_in(folder):
        truth = labels.get(file, file.name.split("_")[0]).replace("-", "\n")
        reading = read_picture(file, model)
        edits = edit_distance(truth, "\n".join(re.sub(r"[^0-9\n]", "", reading.text).split()))
        unsure = "?" in reading.text or any(found.doubtful for found in reading.digits)
        count.update(pictures=1, exact=int(not edits), digits=len(truth.replace("\n", "")), edits=edits)
        count.update(silent=int(edits > 0 and not unsure), marks=reading.text.count("?"))
        count.update(doubtful=sum(found.doubtful for found in reading.digits))
        if edits:
            print(f"  {file.name} read as {reading.text!r}{'' if unsure else ', with no doubt'}")
    print(
        f"{folder.name}: {1 - count['edits'] / count['digits']:.1%} of {count['digits']} digits by edit "
        f"distance, {count['doubtful']} doubtful, {count['marks']} marks read as ?; {count['exact']} of "
        f"{count['pictures']} pictures exact, {count['silent']} wrong with no doubt"
    )


def score_symbols(folder: Path, model: Model) -> None:
    readings = [read_picture(file, model) for file in pictures_in(folder)]
    sure = np.mean([any(not found.doubtful for found in reading.digits) for reading in readings])
    print(f"{folder.name}: {sure:.1%} of {len(readings)} read as a sure digit")
    with tempfile.TemporaryDirectory() as scratch:
        network, began = Path(scratch) / "symbols.mlp", time.perf_counter()
        run("train", folder / "train", "--output", network)
        seconds = time.perf_counter() - began
        accuracy = json.loads(run("evaluate", network, folder / "test", "--json"))["test_accuracy"]
    print(f"{folder.name}/test: {accuracy:.1%} after `train {folder.name}/train`, which took {seconds:.1f} s")


def run(*arguments: str | Path) -> bytes:
    return subprocess.run([*COMMAND, *arguments], check=True, capture_output=True).stdout


def score_mnist(model: Model) -> None:
    """Each test digit is also enlarged 2 to 6 times, inverted, and put anywhere on a page of 200x200."""
    accuracy = json.loads(run("evaluate", READER, "mnist", "--json"))["test_accuracy"]
    print(f"MNIST test set: {accuracy:.2%}")
    test, random = mnist_test().test, np.random.default_rng(0)
    texts = []
    for pixels in test.inputs:
        side = int(random.integers(56, 169))
        page = Image.new("L", (200, 200), 255)
        digit = Image.fromarray(~pixels.reshape(28, 28)).resize((side, side))
        page.paste(digit, tuple(random.integers(0, 200 - side, 2).tolist()))
        texts.append(read_picture(np.asarray(page), model).text)
    right = np.mean(np.array(texts) == test.labels.astype(str))
    print(f"  enlarged, inverted and moved: {right:.2%}, and {texts.count('?') / len(texts):.2%} read as ?")


def median_seconds(work: Callable[[], object]) -> float:
    """Of seven runs after a warm-up."""
    seconds = []
    for _ in range(8):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds[1:])


def time_reading(model: Model) -> None:
    ink = np.zeros((3000, 4000), np.float32)
    ink[1300:1700] = np.hstack([draw(digit, 400) for digit in range(10)])
    noise = np.random.default_rng(0).normal(0, 4, ink.shape)
    scene = (1 - ink / 350) * np.linspace(130, 220, 4000) + noise
    with tempfile.TemporaryDirectory() as folder:
        photo = Path(folder) / "photo.jpg"
        Image.fromarray(scene.clip(0, 255).astype(np.uint8)).convert("RGB").save(photo, quality=92)
        print(f"A scripted 12-megapixel JPEG: {median_seconds(lambda: read_picture(photo, model)):.2f} s")
    pad = draw(3, 28, 0.045)
    print(f"The drawing pad: {1000 * median_seconds(lambda: read_picture(pad, model)):.1f} ms")
    seconds = median_seconds(lambda: run("recognize", ASSETS / "digits" / "3-sample.pgm"))
    print(f"`mlp-tui recognize` on one PGM, the whole process: {seconds:.2f} s")


@click.command(help=__doc__)
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--recipes", is_flag=True, help="Also train classic, fast and accurate, which takes minutes.")
def main(folder: Path | None, recipes: bool) -> None:
    model = mlp_tui.load(READER)
    time_reading(model)
    for inner in sorted(folder.iterdir()) if folder else ():
        if (inner / "train").is_dir():
            score_symbols(inner, model)
        elif inner.is_dir():
            score_digits(inner, labels_in(inner.parent), model)
    score_mnist(model)
    for recipe in ("classic", "fast", "accurate") if recipes else ():
        report = mlp_tui.train("mnist", recipe=recipe).report
        print(f"{recipe}: {report['test_accuracy']:.2%} in {report['train_seconds']:.2f} s")


if __name__ == "__main__":
    main()
