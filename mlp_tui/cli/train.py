from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import json_option, run_options
from mlp_tui.cli.printing import ProgressBar, print_json, print_score, say, warn
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.signals import ENDING_SIGNALS
from mlp_tui.text import counted, printable, shortened

if TYPE_CHECKING:
    from mlp_engine.frames import Epoch
    from mlp_tui.keeping import Keeper
    from mlp_tui.run import Run

EPOCHS_LISTED_IN_FULL = 200


@click.command()
@run_options
@json_option
def train(data: str, output: Path | None, as_json: bool, **given: Any) -> int:
    """Train on DATA without the app.

    DATA is a name (mnist, xor, spiral, penguins, ...), a truth table, a folder of IDX files, or a table.
    """
    from mlp_tui.keeping import Keeper
    from mlp_tui.run import Run

    keeper = Keeper(Path(data).stem, output)
    run = Run(Options.parse(data, given))
    warn(run.dataset.warnings)
    if not as_json:
        _introduce(run)
    with _signals_noted() as signals:
        _learn(run, keeper, signals, quiet=as_json)
        frame = run.trainer.frame()
        saved = keeper.path
        if frame.status != "diverged":
            saved = (keeper.keep if frame.status == "learning" else keeper.finish)(run.model(frame))
    report: dict[str, Any] = run.report(frame) | {"model": saved and str(saved)}
    if as_json:
        print_json(report)
    if frame.status == "diverged":
        raise MlpError(report["warnings"][-1] + (f" An earlier epoch is kept in {saved}." if saved else ""))
    if not as_json:
        _conclude(report)
    warn(report["warnings"][len(run.dataset.warnings) :])
    if frame.status == "learning":
        warn([f"Interrupted. The network so far is kept in {saved}."])
        return 128 + signals[0]
    return 0


@contextmanager
def _signals_noted() -> Iterator[list[int]]:
    """Ctrl-C and its kin are only noted, so that they take effect between two updates."""
    noted: list[int] = []
    earlier = {kind: signal.getsignal(kind) for kind in ENDING_SIGNALS}
    earlier = {
        kind: handler for kind, handler in earlier.items() if handler != signal.SIG_IGN
    }  # As under nohup.
    for kind in earlier:
        signal.signal(kind, lambda number, _: noted.append(number))
    try:
        yield noted
    finally:
        for kind, handler in earlier.items():
            signal.signal(kind, handler)


def _learn(run: Run, keeper: Keeper, signals: list[int], quiet: bool) -> None:
    trainer, bar = run.trainer, ProgressBar()
    total = trainer.settings.epochs
    try:
        while trainer.status == "learning" and not signals:
            done = trainer.epoch
            trainer.advance(trainer.examples_in(0.1))
            if trainer.epoch > done:
                if trainer.status == "learning" and keeper.due:
                    _checkpoint(run, keeper)
                round_number = len(str(trainer.epoch).rstrip("0")) == 1
                if not quiet and (
                    total <= EPOCHS_LISTED_IN_FULL or round_number or trainer.status != "learning"
                ):
                    bar.clear()
                    _print_epoch(trainer.history[-1])
            bar.show(
                trainer.seen / (total * len(trainer.order)), f"{trainer.examples_per_second:,.0f} examples/s"
            )
    finally:
        bar.clear()


def _checkpoint(run: Run, keeper: Keeper) -> None:
    try:
        keeper.keep(run.model(run.trainer.frame()))
    except MlpError as error:  # The disk may have room again by the end.
        warn([str(error)])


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


def _conclude(report: dict[str, Any]) -> None:
    print_score(report)
    kept = f", keeping epoch {report['kept_epoch']}" if report["kept_epoch"] != report["epochs"] else ""
    speed = f"{report['train_seconds']:.2f} s, {report['examples_per_second']:,.0f} examples/s"
    say(f"{report['status'].capitalize()} after {counted(report['epochs'], 'epoch')}{kept} ({speed})")
    say(f"Saved to {report['model']}")
