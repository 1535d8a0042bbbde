"""One run: options, data and a trainer, joined in the same way for the app, the CLI and Python."""

import math
from dataclasses import replace
from typing import Any, cast

from mlp_engine import metrics
from mlp_engine.examples import Examples
from mlp_engine.frames import Epoch, Frame
from mlp_engine.network import Network
from mlp_engine.trace import Trace, trace
from mlp_engine.training import Trainer
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.readers.catalogue import DIGITS, limited, load_dataset
from mlp_tui.readers.shapes import with_extra_inputs
from mlp_tui.recipes import settings_for
from mlp_tui.runs.diagnosis import diagnose
from mlp_tui.runs.evaluation import Evaluation
from mlp_tui.runs.model import Model


class Run:
    """Pass `dataset` if `options.data` is already loaded."""

    def __init__(self, options: Options, dataset: Dataset | None = None) -> None:
        dataset = dataset or load_dataset(options.data, options.table, options.noise)
        self.options = options
        self.dataset = dataset = limited(with_extra_inputs(dataset, options.inputs), options.limit)
        self.recipe = options.recipe or dataset.recipe
        self.baseline = metrics.baseline(dataset.test.labels)
        self.changed_by_hand = False  # If so, no command repeats it.
        settings, classes = settings_for(options, dataset), len(dataset.classes)
        network = Network.create(dataset.features, classes, settings, bits=dataset.kind == "gate")
        train, test = (Examples(part.inputs, part.labels, classes) for part in (dataset.train, dataset.test))
        digits = dataset.name == "mnist" and dataset.classes == DIGITS
        self.trainer = Trainer(network, settings, train, test, dataset.image_shape, digits)

    @property
    def shape(self) -> str:
        return "-".join(map(str, self.trainer.network.sizes))

    def adjust(self, **changes: float) -> None:
        """Change the rate or L2 in mid-run."""
        settings = replace(self.trainer.settings, **cast(Any, changes))
        self.trainer.adjust(settings.rate, settings.l2)
        self.changed_by_hand = True

    def trace(self) -> Trace:
        """What learning the next example will do, in full."""
        trainer = self.trainer
        classes = len(self.dataset.classes)
        return trace(trainer.network, trainer.settings, classes, *trainer.upcoming(), trainer.velocity)

    def command(self, frame: Frame) -> str | None:
        """The command that gives the weights of this frame, if there is one."""
        if self.changed_by_hand:
            return None
        unfinished = frame.status == "learning"
        return (replace(self.options, stop_after=frame.seen) if unfinished else self.options).command()

    def model(self, frame: Frame) -> Model:
        data = self.dataset
        command = self.command(frame) or f"{self.options.command()} # changed by hand"
        described = data.classes, data.image_shape, data.encoding, data.extra_inputs, command
        return Model(
            frame.network, *described, held_out=data.test.fingerprint if data.kind == "table" else None
        )

    def report(self, frame: Frame) -> dict[str, Any]:
        """What `train --json` prints, apart from where the network was saved."""
        trainer, dataset = self.trainer, self.dataset
        diagnosis = diagnose(frame, dataset)
        report: dict[str, Any] = {
            "layers": list(frame.network.sizes),
            "parameters": frame.network.parameter_count,
            "recipe": self.recipe,
            "status": "interrupted" if frame.status == "learning" else frame.status,
            "train_examples": len(trainer.order),
            "validation_examples": len(trainer.validation_rows),
            "epochs": frame.epoch,
            "kept_epoch": frame.kept.number,
            "history": [_history_entry(epoch) for epoch in trainer.history],
            **Evaluation(self.model(frame), dataset.test).report(),
            "train_seconds": trainer.seconds,
            "examples_per_second": trainer.examples_per_second,
            "diagnosis": diagnosis and diagnosis.name,
            "command": self.command(frame),
            "warnings": [*dataset.warnings, *([str(diagnosis)] if diagnosis else [])],
        }
        if frame.status == "diverged":
            report |= {"test_accuracy": None, "confusion": None} | ({"ams": None} if "ams" in report else {})
        if dataset.kind == "gate":
            reached = frame.status == "learned" or frame.settings.goal is None
            report["learned"] = reached and report["test_accuracy"] == 1
        if dataset.columns:
            report["columns"] = [{"name": c.name, "role": c.role, "why": c.why} for c in dataset.columns]
        return report


def _history_entry(epoch: Epoch) -> dict[str, Any]:
    entry: dict[str, Any] = {"epoch": epoch.number, "rate": epoch.rate}
    for name, score in (("train", epoch.train), ("validation", epoch.validation), ("test", epoch.test)):
        entry[f"{name}_loss"] = score.loss if score and math.isfinite(score.loss) else None
        entry[f"{name}_accuracy"] = score and score.accuracy
    return entry
