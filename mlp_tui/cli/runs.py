import click

from mlp_tui import paths
from mlp_tui.cli.options import json_option
from mlp_tui.cli.printing import print_columns, print_json, say, warn
from mlp_tui.text import counted, sparkline


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def runs(context: click.Context, as_json: bool) -> None:
    """List the kept runs, newest first."""
    if context.invoked_subcommand is not None:
        return
    from mlp_tui.runs.history import list_runs

    kept, faults = list_runs()
    warn(faults)
    if as_json:
        print_json([run.report() for run in kept])
        return
    if not kept:
        say(f"No runs are kept in {paths.models()} yet. Start one with `mlp-tui train xor`.")
        return
    rows = [
        (
            *(
                run.name,
                f"{run.date:%Y-%m-%d %H:%M}",
                run.record.data,
                run.shape,
                run.record.status or "",
                run.score,
            ),
            sparkline([loss for _, loss in run.record.curve("train_loss")], 12),
            ", ".join(f"{name} {value}" for name, value in run.record.changes.items()),
        )
        for run in kept
    ]
    print_columns(("name", "date", "data", "layers", "status", "test score", "loss", "changed"), rows)
    say()
    say(f"{counted(len(kept), 'run')} in {paths.models()}", dim=True)
    say(
        "A name stands for its network, as in `mlp-tui evaluate NAME` or `mlp-tui train --from NAME`.",
        dim=True,
    )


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
