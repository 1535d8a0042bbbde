from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import json_option, run_options
from mlp_tui.cli.printing import ProgressBar, print_json, print_score, say, warn
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.signals import on_ending_signal
from mlp_tui.text import counted, printable, shortened

if TYPE_CHECKING:
    from mlp_engine.frames import Epoch
    from mlp_tui.runs.run import Run
    from mlp_tui.runs.store import Keeper

EPOCHS_LISTED_IN_FULL = 200


@click.command()
@run_options
@json_option
def train(data: str, output: Path | None, as_json: bool, **given: Any) -> int:
    """Train on DATA without the app.

    DATA is a name (mnist, xor, spiral, penguins, ...), a truth table, a folder of IDX files, or a table.
    """
    # There is nothing to keep yet, and the compiler would swallow a KeyboardInterrupt.
    with on_ending_signal(os._exit):
        from mlp_tui.runs.run import Run
        from mlp_tui.runs.store import Keeper

        keeper = Keeper(Path(data).stem, output)
        run = Run(Options.parse(data, given))
    warn(run.dataset.warnings)
    if not as_json:
        _introduce(run)
    endings: list[int] = []  # A signal is only noted, so that it takes effect between two updates.
    with on_ending_signal(endings.append):
        try:
            _learn(run, keeper, endings, quiet=as_json)
        finally:  # A closed pipe or a lost terminal must not cost the network.
            saved, fault = _save(run, keeper)
    report: dict[str, Any] = run.report(run.trainer.frame()) | {"model": saved and str(saved)}
    report["warnings"] += keeper.warnings
    news = report["warnings"][len(run.dataset.warnings) :]
    if as_json:
        print_json(report)
    if report["status"] == "diverged":
        raise MlpError(news[0] + (f" An earlier epoch is kept in {saved}." if saved else ""))
    if not as_json:
        _conclude(report, saved=not fault)
    warn(news)
    if fault:
        raise MlpError(fault)
    if report["status"] == "interrupted":
        warn([f"Interrupted. The network so far is kept in {saved}."])
        return endings[0]
    return 0


def _learn(run: Run, keeper: Keeper, endings: list[int], quiet: bool) -> None:
    trainer, bar = run.trainer, ProgressBar()
    total, warned = trainer.settings.epochs, False
    while trainer.status == "learning" and not endings:
        done = trainer.epoch
        trainer.advance(trainer.examples_in(0.1))
        if trainer.epoch > done:
            if trainer.status == "learning" and keeper.due:
                _, fault = _save(run, keeper)
                if fault and not warned:  # The disk may have room again by the end.
                    bar.clear()
                    warn([fault])
                    warned = True
            round_number = len(str(trainer.epoch).rstrip("0")) == 1
            if not quiet and (total <= EPOCHS_LISTED_IN_FULL or round_number or trainer.status != "learning"):
                bar.clear()
                _print_epoch(trainer.history[-1])
        share = trainer.seen / (total * len(trainer.order))
        bar.show(share, f"{trainer.examples_per_second:,.0f} examples/s")
    bar.clear()


def _save(run: Run, keeper: Keeper) -> tuple[Path | None, str | None]:
    """The newest file of this run, and why the present weights could not be saved as asked."""
    frame = run.trainer.frame()
    if frame.status == "diverged":
        return keeper.path, None
    try:
        return (keeper.keep if frame.status == "learning" else keeper.finish)(run.model(frame)), None
    except MlpError as error:
        return keeper.path, str(error)


def _introduce(run: Run) -> None:
    dataset, trainer = run.dataset, run.trainer
    width = min(28, max((len(printable(column.name)) for column in dataset.columns), default=0))
    for column in dataset.columns:
        say(f"  {shortened(printable(column.name), width):<{width}}  {column.role:<8}  {column.why}")
    held = f", {len(trainer.validation_rows):,} for validation" if len(trainer.validation_rows) else ""
    say(f"{dataset.name}: {run.shape} network, recipe {run.recipe}, seed {trainer.settings.seed}", bold=True)
    parameters = counted(trainer.network.parameter_count, "parameter")
    say(f"{parameters}; {len(trainer.order):,} training examples{held}")
    say()
    validation = f"{'val. loss':>12}{'val. acc.':>12}" if held else ""
    say(f"{'epoch':>7}{'train loss':>12}{validation}{'test acc.':>12}", dim=True)
    _print_epoch(trainer.history[0])


def _print_epoch(epoch: Epoch) -> None:
    line = f"{epoch.number:>7}" + (f"{epoch.train.loss:>12.4f}" if epoch.train else " " * 12)
    if epoch.validation:
        line += f"{epoch.validation.loss:>12.4f}{epoch.validation.accuracy:>12.2%}"
    say(line + (f"{epoch.test.accuracy:>12.2%}" if epoch.test else ""))


def _conclude(report: dict[str, Any], saved: bool) -> None:
    print_score(report)
    kept = f", keeping epoch {report['kept_epoch']}" if report["kept_epoch"] != report["epochs"] else ""
    speed = f"{report['train_seconds']:.2f} s, {report['examples_per_second']:,.0f} examples/s"
    say(f"{report['status'].capitalize()} after {counted(report['epochs'], 'epoch')}{kept} ({speed})")
    if saved:
        say(f"Saved to {report['model']}")
