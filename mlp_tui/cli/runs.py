from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from mlp_tui import paths
from mlp_tui.cli.options import json_option
from mlp_tui.cli.printing import is_terminal, print_columns, print_json, print_json_list, say, warn
from mlp_tui.text import counted, sparkline

if TYPE_CHECKING:
    from mlp_tui.runs.history import PastRun

NEWEST = 20  # With more, the newest would scroll off the top of a terminal.
_HEADINGS = ("name", "date", "data", "layers", "status", "test score", "loss", "changed")


_all_option = click.option(
    "--all", "every", is_flag=True, help=f"In a terminal too, list more than the newest {NEWEST}."
)


@click.group(invoke_without_command=True)
@_all_option
@json_option
@click.pass_context
def runs(context: click.Context, every: bool, as_json: bool) -> None:
    """List the kept runs, newest first."""
    if context.invoked_subcommand is None:
        context.invoke(list_kept, every=every, as_json=as_json)


@runs.command("list")
@_all_option
@json_option
def list_kept(every: bool, as_json: bool) -> None:
    """The same as `runs` alone."""
    from mlp_tui.runs.history import read_runs, run_files

    files = run_files()
    is_cut = len(files) > NEWEST and is_terminal(sys.stdout) and not (every or as_json)
    kept = read_runs(files[:NEWEST] if is_cut else files, lambda fault: warn([fault]))
    if as_json:
        print_json_list(run.report() for run in kept)
    elif rows := [_row(run) for run in kept]:
        print_columns(_HEADINGS, rows, spare=("data", "loss", "date", "layers"))
        say()
        if is_cut:
            say(f"The newest of {len(files):,} runs in {paths.models()}; --all lists the rest.", dim=True)
        else:
            say(f"{counted(len(rows), 'run')} in {paths.models()}", dim=True)
        say("A name stands for its network, as in `mlp-tui evaluate NAME`.", dim=True)
    else:
        say(f"No runs are kept in {paths.models()} yet. Start one with `mlp-tui train xor`.")


def _row(run: PastRun) -> tuple[str, ...]:
    record, date = run.record, f"{run.date:%Y-%m-%d %H:%M}"
    losses = sparkline([loss for _, loss in record.curve("train_loss")], 12)
    return run.name, date, record.data, run.shape, record.status or "", run.score, losses, record.changed


@runs.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@json_option
def delete(names: tuple[str, ...], as_json: bool) -> None:
    """Remove runs for good."""
    from mlp_tui.runs.history import kept_file
    from mlp_tui.runs.store import Store

    files = list(dict.fromkeys(map(kept_file, names)))  # One mistyped name, and nothing is deleted.
    for file in files:
        Store().delete(file.name)
    if as_json:
        print_json({"deleted": list(map(str, files))})
    else:
        say(f"Deleted {counted(len(files), 'run')}.")


@runs.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a run another name."""
    from mlp_tui.runs.store import Store

    say(f"It is now in {Store().rename(name, new_name)}")
