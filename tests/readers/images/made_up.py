"""Scripted pictures, and a way to compare sets of images."""

import numpy as np
from PIL import Image, ImageDraw

SYMBOLS = {
    "cross": [[(1, 1), (9, 9)], [(9, 1), (1, 9)]],
    "dash": [[(1, 5), (9, 5)]],
    "equals": [[(1, 3), (9, 3)], [(1, 7), (9, 7)]],
    "square": [[(1, 1), (9, 1), (9, 9), (1, 9), (1, 1)]],
    "triangle": [[(5, 1), (9, 9), (1, 9), (5, 1)]],
}


def sketch(name, seed):
    """Dark on light, of any size and anywhere on the page."""
    random = np.random.default_rng(seed)
    image, scale, corner = Image.new("L", (160, 140), 230), random.uniform(5, 9), random.uniform(8, 40, 2)
    for stroke in SYMBOLS[name]:
        points = (stroke + random.normal(0, 0.2, (len(stroke), 2))) * scale + corner
        ImageDraw.Draw(image).line(points.ravel().tolist(), 40, int(random.integers(3, 6)))
    return image


def write_folder(folder, seeds):
    for name in SYMBOLS:
        (folder / name).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            sketch(name, seed).save(folder / name / f"{seed}.png")
    return str(folder)


def scribble(seed):
    image = Image.new("L", (90, 90), 255)
    ImageDraw.Draw(image).line(np.random.default_rng(seed).uniform(12, 78, 14).tolist(), 0, 3)
    return image


def examples(data):
    parts = data.train, data.test
    return {
        (row.tobytes(), data.classes[label])
        for p in parts
        for row, label in zip(p.inputs, p.labels, strict=True)
    }


def expected(digits):
    return {(image.tobytes(), str(label)) for image, label in zip(*digits, strict=True)}


def write_scribbles(folder, seeds, save=lambda image, file: image.save(file), ending=""):
    for seed in seeds:
        (folder / "ab"[seed % 2]).mkdir(parents=True, exist_ok=True)
        save(scribble(seed), folder / "ab"[seed % 2] / f"{seed}.{ending}png")


def seeds_of(part):
    return sorted(int(file.name.partition(".")[0]) for file in part.files)
