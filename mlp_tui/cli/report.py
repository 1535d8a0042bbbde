from pathlib import Path

import click

from mlp_tui import paths
from mlp_tui.cli.printing import say, warn
from mlp_tui.text import counted


@click.command()
@click.argument("names", metavar="RUN...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="DIR", type=paths.typed, help="The folder to write it in.")
def report(names: tuple[str, ...], output: Path | None) -> None:
    """Write a page and figures about one run or several.

    A RUN is a name from `runs`, or a network file. Without --output, it goes in the user folder.
    """
    from mlp_tui.report import fresh_folder, subjects_of, write_report
    from mlp_tui.runs.history import find_model

    subjects = subjects_of([find_model(name) for name in paths.expanded(names)])
    page, *others = write_report(subjects, output or fresh_folder())
    warn(f"{subject.name}: {note}" for subject in subjects for note in subject.missing)
    say(f"Wrote {page}, with {counted(len(others) - 1, 'figure')} and history.csv beside it.")
