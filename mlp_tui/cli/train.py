from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import json_option, output_option, run_options
from mlp_tui.cli.printing import ProgressBar, print_json, say, warn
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


@click.command()
@run_options
@output_option
@json_option
def train(data: str, output: Path | None, as_json: bool, **given: Any) -> int:
    """Train on DATA without the app.

    DATA is a name (mnist, xor, spiral, sine, penguins, ...), a table, a truth table, or images.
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
    saved = keeper.path
    report: dict[str, Any] = results(run, frame) | {"model": saved and str(saved)}
    report["warnings"] += keeper.warnings
    news = report["warnings"][len(run.dataset.warnings) :]
    if as_json:
        print_json(report)
    if report["status"] == "diverged":
        raise MlpError(news[0] + (f" An earlier epoch is kept in {saved}." if saved else ""))
    if not as_json:
        print_scores(report, sampled=run.dataset.test is not run.dataset.train)
        _conclude(report, saved=bool(saved) and not fault)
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
                bar.clear()
                warn([] if warned else [str(error)])
                warned = True
        for number in range(done + 1, trainer.epoch + 1):
            last = number == trainer.epoch and trainer.status != "learning"
            round_number = len(str(number).rstrip("0")) == 1
            if not quiet and (total <= EPOCHS_LISTED_IN_FULL or round_number or last):
                bar.clear()
                _print_epoch(number, run)
        bar.show(
            trainer.seen / (total * len(trainer.order)), f"{trainer.examples_per_second:,.0f} examples/s"
        )
    bar.clear()


def _introduce(run: Run) -> None:
    dataset, trainer = run.dataset, run.trainer
    width = min(28, max((len(printable(column.name)) for column in dataset.columns), default=0))
    for column in dataset.columns:
        say(f"  {shortened(printable(column.name), width):<{width}}  {column.role:<8}  {column.why}")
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
    if dataset.classes:
        headings = ["train loss", *(["val. loss", "val. acc."] if held else []), "test acc."]
    else:
        headings = ["train RMSE", *(["val. RMSE"] if held else []), "test RMSE"]
    say(f"{'epoch':>7}" + "".join(f"{heading:>12}" for heading in headings), dim=True)
    _print_epoch(0, run)


def _print_counts(dataset: Dataset) -> None:
    import numpy as np

    names = [shortened(printable(name), 28) for name in dataset.classes[:CLASSES_LISTED]]
    learned, tested = (
        np.bincount(part.labels, minlength=len(names)) for part in (dataset.train, dataset.test)
    )
    for name, train_count, test_count in zip(names, learned, tested, strict=False):
        say(f"  {name:<{max(map(len, names))}}  {train_count:>6,} to learn  {test_count:>6,} to test on")
    if len(dataset.classes) > len(names):
        say(f"  and {len(dataset.classes) - len(names):,} more classes")


def _print_epoch(number: int, run: Run) -> None:
    from mlp_tui.runs.curves import history_entries

    (entry,) = history_entries(run.trainer.history[number : number + 1], run.dataset.target)
    keys = ["train_loss", "validation_loss", "validation_accuracy", "test_accuracy"]
    if not run.dataset.classes:
        keys = ["train_rmse", "validation_rmse", "test_rmse"]
    if not len(run.trainer.validation_rows):
        keys = [key for key in keys if not key.startswith("validation")]
    cells = (_cell(key, entry[key]) for key in keys)
    say(f"{number:>7}" + "".join(f"{cell:>12}" for cell in cells))


def _cell(key: str, value: float | None) -> str:
    if value is None:
        return ""
    if key.endswith("rmse"):
        return amount(value)
    return f"{value:.2%}" if key.endswith("accuracy") else f"{value:.4f}"


def _conclude(report: dict[str, Any], saved: bool) -> None:
    kept = ""
    if report["validation_examples"] and report["kept_epoch"] != report["epochs"]:
        whose = "each member's best, on average " if report["members"] > 1 else ""
        kept = f", keeping {whose}epoch {report['kept_epoch']}"
    speed = f"{report['train_seconds']:.2f} s, {report['examples_per_second']:,.0f} examples/s"
    say(f"{report['status'].capitalize()} after {counted(report['epochs'], 'epoch')}{kept} ({speed})")
    if saved:
        say(f"Saved to {report['model']}")
