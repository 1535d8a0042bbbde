"""The figures of docs/handwriting.md: `python benchmarks/handwriting.py [FOLDER] [--recipes]`.

Each folder inside FOLDER is scored by itself. A picture's name starts with its digits, with `-` between
lines, and then `_`.
"""

import statistics
import subprocess
import sys
import tempfile
import time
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


def edit_distance(first: str, second: str) -> int:
    row = list(range(len(second) + 1))
    for place, letter in enumerate(first, 1):
        above, row = row, [place]
        for index, other in enumerate(second):
            row.append(min(above[index] + (letter != other), above[index + 1] + 1, row[index] + 1))
    return row[-1]


def score_folder(folder: Path, model: Model) -> None:
    files = sorted(file for file in folder.rglob("*_*") if file.is_file())
    exact = digits = edits = doubtful = 0
    for file in files:
        truth, reading = file.name.split("_")[0].replace("-", "\n"), read_picture(file, model)
        unsure = any(found.doubtful for found in reading.digits)
        exact, doubtful = exact + (reading.text == truth), doubtful + unsure
        digits, edits = digits + len(truth.replace("\n", "")), edits + edit_distance(truth, reading.text)
        if reading.text != truth:
            print(f"  {file.relative_to(folder)} read as {reading.text!r}{', doubtful' if unsure else ''}")
    print(
        f"{folder.name}: {exact} of {len(files)} pictures exact, {doubtful} doubtful; "
        f"{1 - edits / max(digits, 1):.1%} of {digits} digits by edit distance"
    )


def score_moved_mnist(model: Model) -> None:
    """Each test digit is enlarged 2 to 6 times, inverted, and put anywhere on a page of 200x200."""
    test, random = mnist_test().test, np.random.default_rng(0)
    right = 0
    for pixels, label in zip(test.inputs, test.labels, strict=True):
        side = int(random.integers(56, 169))
        page = Image.new("L", (200, 200), 255)
        digit = Image.fromarray(~pixels.reshape(28, 28)).resize((side, side))
        page.paste(digit, tuple(random.integers(0, 200 - side, 2).tolist()))
        right += read_picture(np.asarray(page), model).text == str(label)
    direct = np.mean(model.network.answer(test.inputs)[0] == test.labels)
    print(f"MNIST test set: {direct:.2%} as it is, {right / len(test):.2%} enlarged, inverted and moved")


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
    command = [sys.executable, "-m", "mlp_tui", "recognize", str(ASSETS / "digits" / "3-sample.pgm")]
    seconds = median_seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    print(f"`mlp-tui recognize` on one PGM, the whole process: {seconds:.2f} s")


@click.command(help=__doc__)
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--recipes", is_flag=True, help="Also train classic, fast and accurate, which takes minutes.")
def main(folder: Path | None, recipes: bool) -> None:
    model = mlp_tui.load(READER)
    time_reading(model)
    for inner in sorted(folder.iterdir()) if folder else ():
        if inner.is_dir():
            score_folder(inner, model)
    score_moved_mnist(model)
    for recipe in ("classic", "fast", "accurate") if recipes else ():
        report = mlp_tui.train("mnist", recipe=recipe).report
        print(f"{recipe}: {report['test_accuracy']:.2%} in {report['train_seconds']:.2f} s")


if __name__ == "__main__":
    main()
