import click

from mlp_tui.paths import ASSETS, READER
from mlp_tui.rebuild.reader import write_reader
from mlp_tui.rebuild.samples import write_samples


@click.group()
def rebuild() -> None:
    """Remake a shipped asset."""


@rebuild.command()
def reader() -> None:
    """Train the digit reader, which takes about ten minutes on one core."""
    write_reader(READER)
    click.echo(f"{READER}: {READER.stat().st_size / 1e6:.1f} MB")


@rebuild.command()
def digits() -> None:
    """Draw the ten sample digits."""
    write_samples(ASSETS / "digits")


rebuild()
