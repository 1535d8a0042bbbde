from pathlib import Path

import click

from mlp_tui import paths
from mlp_tui.cli.options import json_option
from mlp_tui.cli.printing import print_json, say
from mlp_tui.errors import explained
from mlp_tui.text import counted


@click.command()
@click.argument("count", metavar="N", type=click.IntRange(1, 10_000))
@click.argument("folder", metavar="DIR", type=paths.typed)
@json_option
def export(count: int, folder: Path, as_json: bool) -> None:
    """Write the first N MNIST test digits as PGM files."""
    from mlp_tui.pictures.pgm import as_pgm
    from mlp_tui.readers.catalogue import mnist_test

    test = mnist_test().test
    files = [folder / f"{index}-{test.labels[index]}.pgm" for index in range(count)]
    with explained("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        for file, pixels in zip(files, test.inputs, strict=False):
            file.write_bytes(as_pgm(pixels.reshape(28, 28)))  # Atomic writes would take ten times as long.
    if as_json:
        print_json({"files": [str(file) for file in files]})
    else:
        say(f"Wrote {counted(count, 'digit')} to {folder}")
