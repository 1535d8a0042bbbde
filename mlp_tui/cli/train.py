from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import RunCommand, json_option, output_option, run_options
from mlp_tui.cli.printing import ProgressBar, cells_wide, padded, print_json, say, warn
from mlp_tui.cli.scores import print_scores
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.signals import on_ending_signal
from mlp_tui.text import amount, counted, printable, shortened

if TYPE_CHECKING:
    from mlp_tui.problem.dataset import Dataset
    from mlp_tui.runs.run import Run
    from mlp_tui.runs.store import Keeper

EPOCHS_LISTED_IN_FULL = 60
CLASSES_LISTED = 62
SLICE_SECONDS = 0.1
_HEADINGS = {
    **{"train_loss": "train loss", "validation_loss": "val. loss"},
    **{"validation_accuracy": "val. acc.", "test_accuracy": "test acc."},
    **{"train_rmse": "train RMSE", "validation_rmse": "val. RMSE", "test_rmse": "test RMSE"},
}


@click.command(cls=RunCommand)
@run_options
@output_option
@json_option
def train(data: str, output: Path | None, as_json: bool, **given: Any) -> int:
    """Train on DATA without the app.

    DATA is a name (mnist, xor, spiral, sine, penguins, ...), a table, a truth table, or images. A run starts
    from a recipe that suits the data, and each option replaces one of its values.
    """
    # There is nothing to keep yet, and the compiler would swallow a KeyboardInterrupt.
    with on_ending_signal(os._exit):
        from mlp_engine import threads
        from mlp_tui.runs.model import check_output
        from mlp_tui.runs.results import results
        from mlp_tui.runs.run import Run
        from mlp_tui.runs.store import Store

        if output:  # Nobody should wait for a run that cannot be saved.
            check_output(output)
        options = Options(data, **given)
        click.get_current_context().with_resource(threads.limit(options.threads))
        run = Run(options)
    keeper, fault = Store().follow(run, output), None
    warn(run.dataset.warnings)
    if not as_json:
        _introduce(run)
    endings: list[int] = []  # A signal is only noted, so that it takes effect between two updates.
    with on_ending_signal(endings.append):
        try:
            _learn(run, keeper, endings, quiet=as_json)
        finally:  # A closed pipe or a lost terminal must not cost the network.
            frame = run.trainer.frame()
            try:
                keeper.leave(frame)
            except MlpError as error:
                fault = error
    report = results(run, frame, keeper.path)
    report["warnings"] += keeper.warnings
    saved, news = keeper.path, report["warnings"][len(run.dataset.warnings) :]
    if as_json:
        print_json(report)
    if report["status"] == "diverged":
        raise MlpError(news[0] + (f" An earlier epoch is kept in {saved}." if saved else ""))
    if not as_json:
        print_scores(report, sampled=run.dataset.test is not run.dataset.train)
        _print_ending(report)
        if saved and not fault:
            say(f"Saved to {saved}")
    warn(news)
    if fault:
        raise fault
    if report["status"] == "interrupted":
        warn([f"Interrupted. The network so far is kept in {saved}." if saved else "Interrupted."])
        return endings[0]
    return 0


def _learn(run: Run, keeper: Keeper, endings: list[int], quiet: bool) -> None:
    trainer, bar = run.trainer, ProgressBar()
    total, warned = trainer.settings.epochs, False
    while trainer.status == "learning" and not endings:
        done = trainer.epoch
        trainer.advance_for(SLICE_SECONDS)
        if trainer.status == "learning" and keeper.due:
            try:
                keeper.offer(trainer.frame())
            except MlpError as error:  # The disk may have room again by the end.
                if not warned:
                    bar.clear()
                    warn([str(error)])
                warned = True
        for number in range(done + 1, trainer.epoch + 1):
            last = number == trainer.epoch and trainer.status != "learning"
            round_number = len(str(number).rstrip("0")) == 1
            if not quiet and (total <= EPOCHS_LISTED_IN_FULL or round_number or last):
                bar.clear()
                _print_epoch(number, run)
        share = trainer.seen / (total * len(trainer.order))
        bar.show(share, f"{trainer.examples_per_second:,.0f} examples/s")
    bar.clear()


def _introduce(run: Run) -> None:
    dataset, trainer = run.dataset, run.trainer
    width = max((cells_wide(shortened(printable(column.name), 28)) for column in dataset.columns), default=0)
    for column in dataset.columns:
        say(f"  {padded(shortened(printable(column.name), 28), width)}  {column.role:<8}  {column.why}")
    if dataset.recipe == "pictures":
        _print_counts(dataset)
    held = f", {len(trainer.validation_rows):,} for validation" if len(trainer.validation_rows) else ""
    members = len(trainer.networks)
    built = f"{run.shape} {'network' if members == 1 else 'ensemble'}"
    say(f"{dataset.name}: {built}, recipe {run.recipe}, seed {trainer.settings.seed}", bold=True)
    parameters = counted(trainer.network.parameter_count, "parameter")
    each = "Each member: " if members > 1 else ""
    say(f"{each}{parameters}; {len(trainer.order):,} training examples{held}")
    if dataset.kind == "table" or dataset.recipe == "pictures":
        say(f"Split ({dataset.split.kind}): {dataset.split.why}")
    say()
    say(f"{'epoch':>7}" + "".join(f"{_HEADINGS[key]:>12}" for key in _listed_scores(run)), dim=True)
    _print_epoch(0, run)


def _print_counts(dataset: Dataset) -> None:
    import numpy as np

    names = [shortened(printable(name), 28) for name in dataset.classes[:CLASSES_LISTED]]
    learned, tested = (
        np.bincount(part.labels, minlength=len(names)) for part in (dataset.train, dataset.test)
    )
    width = max(map(cells_wide, names))
    for name, train_count, test_count in zip(names, learned, tested, strict=False):
        say(f"  {padded(name, width)}  {train_count:>6,} to learn  {test_count:>6,} to test on")
    if len(dataset.classes) > len(names):
        say(f"  and {len(dataset.classes) - len(names):,} more classes")


def _listed_scores(run: Run) -> list[str]:
    if run.dataset.classes:
        keys = ["train_loss", "validation_loss", "validation_accuracy", "test_accuracy"]
    else:
        keys = ["train_rmse", "validation_rmse", "test_rmse"]
    validates = len(run.trainer.validation_rows) > 0
    return [key for key in keys if validates or not key.startswith("validation")]


def _print_epoch(number: int, run: Run) -> None:
    from mlp_tui.runs.curves import curves_of

    curves = curves_of(run.trainer.history[number : number + 1], run.dataset.target)
    say(f"{number:>7}" + "".join(f" {_cell(key, curves[key][0]):>11}" for key in _listed_scores(run)))


def _cell(key: str, value: float | None) -> str:
    if value is None:
        return ""
    if key.endswith("accuracy"):
        return f"{value:.2%}"
    if value >= 999.95:
        return amount(value)
    return f"{value:#.4g}" if key.endswith("rmse") else f"{value:.4f}"


def _print_ending(report: dict[str, Any]) -> None:
    kept = ""
    if report["validation_examples"] and report["kept_epoch"] != report["epochs"]:
        whose = "each member's best, on average " if report["members"] > 1 else ""
        kept = f", keeping {whose}epoch {report['kept_epoch']}"
    seconds = report["train_seconds"]
    time = f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"
    speed = f"{time}, {report['examples_per_second']:,.0f} examples/s"
    say(f"{report['status'].capitalize()} after {counted(report['epochs'], 'epoch')}{kept} ({speed})")
