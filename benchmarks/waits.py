"""What a user of the commands waits for, how that grows with the data, and each library's memory."""

import gzip
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.jobs import SECTIONS, arrays_for
from benchmarks.peers import LIBRARIES
from benchmarks.processes import cost_of, cost_once, python
from mlp_tui import datasets, load, paths
from mlp_tui.readers.named import NAMED

Table = Iterator[tuple[str, ...]]  # The heading comes first.
COMMAND = "-m", "mlp_tui"

_READING = """
import statistics, sys, timeit, pandas
from mlp_tui import datasets
calls = lambda: datasets.load("covertype"), lambda: pandas.read_csv(sys.argv[1], header=None)
rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(4)]
print(*map(statistics.median, zip(*rounds[1:])))
"""
_ONE_ROW = """
import sys, timeit, pandas, mlp_tui
model = mlp_tui.load(sys.argv[1])
row = pandas.read_csv(mlp_tui.paths.ASSETS / "penguins.csv").iloc[0].to_dict()
print(sorted(timeit.repeat(lambda: model.predict(row), number=200, repeat=5))[2] / 200)
"""
_FITTING = """
import sys, numpy
from benchmarks import jobs, peers
peers.LIBRARIES[sys.argv[1]](jobs.Job("mnist"), *numpy.load(sys.argv[2]).values())
"""


def waits(scratch: Path) -> Table:
    yield "Wait", "Measured", "Target"
    yield "`mlp-tui --help`", f"{cost_of(*COMMAND, '--help').seconds:.2f} s", "0.15 s"
    mnist = cost_of(*COMMAND, "train", "mnist", "--output", scratch / "mnist.mlp")
    yield "`mlp-tui train mnist`, ten epochs", f"{mnist.seconds:.2f} s", "3 s"
    reading = cost_of(*COMMAND, "recognize", paths.ASSETS / "digits" / "7-sample.pgm")
    yield "`mlp-tui recognize`, one PGM", f"{reading.seconds:.2f} s", "1 s"
    xor = *COMMAND, "train", "xor", "--output", scratch / "xor.mlp"
    cold = [cost_once(*xor, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=scratch)).seconds for _ in range(3)]
    yield "Compiling, on the first launch only", f"{np.median(cold) - cost_of(*xor).seconds:.1f} s", "6 s"
    if datasets.is_present("covertype"):
        ours, bare = map(float, python("-c", _READING, *NAMED["covertype"].files()).split())
        yield "Reading and encoding covertype", f"{ours:.2f} s, {ours / bare:.1f}x `pandas.read_csv`", "2x"
    penguins = cost_of(*COMMAND, "train", "penguins", "--output", scratch / "penguins.mlp")
    yield "`mlp-tui train penguins`", f"{penguins.seconds:.2f} s", "1.5 s"
    yield "Peak memory of `mlp-tui train penguins`", f"{penguins.megabytes:.0f} MB", "230 MB"
    seeds = cost_of(*COMMAND, "compare", "xor", "--seeds", "100")
    yield "`mlp-tui compare xor --seeds 100`", f"{seeds.seconds:.2f} s", "1.5 s"
    row = float(python("-c", _ONE_ROW, scratch / "penguins.mlp"))
    yield "One row, as a dict, through that ensemble of penguins", f"{row * 1000:.2f} ms", "0.3 ms"
    if datasets.is_present("covertype"):
        forest = cost_once(*COMMAND, "train", "covertype", "--output", scratch / "forest.mlp")
        accuracy = load(scratch / "forest.mlp").record.scores["test_accuracy"]
        yield "`mlp-tui train covertype`", f"{accuracy:.2%} in {forest.seconds:.0f} s", "96% in 120 s"


def growth(scratch: Path) -> Table:
    """Time and memory are those of the whole process."""
    yield "`mlp-tui train`", "The data once", "Ten times over", "Growth in time", "Growth in memory"
    cases = {"MNIST as an IDX folder, ten epochs": (_mnist_folder, ["--recipe", "classic"])}
    if datasets.is_present("covertype"):
        cases["covertype as a CSV file, one epoch"] = _covertype_file, ["--target", "55", "--epochs", "1"]
    for name, (write, options) in cases.items():
        once, tenfold = (
            cost_of(
                *COMMAND,
                "train",
                write(scratch, copies),
                *options,
                "--output",
                scratch / "net.mlp",
                repeats=1,
            )
            for copies in (1, 10)
        )
        costs = (f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB" for cost in (once, tenfold))
        yield name, *costs, *(f"{large / small:.1f}x" for small, large in zip(once, tenfold, strict=True))


def memory(scratch: Path) -> Table:
    """Of a fresh process that imports the library and fits 784-64-32-10 to 2,000 images."""
    job = next(job for job in SECTIONS["datasets"].jobs if job.data == "mnist")
    np.savez(scratch / "mnist.npz", *(arrays_for(job) or ())[:2])
    costs = [cost_of("-c", _FITTING, name, scratch / "mnist.npz", repeats=1) for name in LIBRARIES]
    yield "", *LIBRARIES
    yield "Peak memory", *(f"{cost.megabytes:.0f} MB" for cost in costs)
    yield "The whole process", *(f"{cost.seconds:.2f} s" for cost in costs)


def _mnist_folder(scratch: Path, copies: int) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for file in (paths.ASSETS / "mnist").glob("*.gz"):
        content = gzip.decompress(file.read_bytes())
        items = content[4 + 4 * content[3] :]
        count = struct.pack(">I", struct.unpack_from(">I", content, 4)[0] * copies)
        (folder / file.stem).write_bytes(content[:4] + count + content[8:] + items * (copies - 1))
    return folder


def _covertype_file(scratch: Path, copies: int) -> Path:
    file = scratch / "covertype.csv"
    file.write_bytes(gzip.decompress(NAMED["covertype"].files()[0].read_bytes()) * copies)
    return file


TABLES = {table.__name__: table for table in (memory, waits, growth)}
