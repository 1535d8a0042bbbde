"""What `train --json` prints of a run."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mlp_engine.frames import Frame
from mlp_tui.runs.curves import curves_of
from mlp_tui.runs.diagnosis import Diagnosis, diagnose
from mlp_tui.runs.importance import importance
from mlp_tui.runs.linear import linear_score
from mlp_tui.runs.record import by_epoch
from mlp_tui.runs.run import Run, status_of

_TRUE_OF_ANY_NETWORK = ("task", "classes", "test_examples", "baseline_accuracy", "baseline_rmse")


def results(run: Run, frame: Frame, saved: Path | None = None) -> dict[str, Any]:
    history = by_epoch(curves_of(run.trainer.history, run.dataset.target))
    return outcome(run, frame, saved) | {"history": history} | table_findings(run, frame)


def outcome(run: Run, frame: Frame, saved: Path | None = None) -> dict[str, Any]:
    """The part that is quick to work out."""
    trainer, dataset = run.trainer, run.dataset
    diagnosis = diagnose(frame, dataset)
    diverged = frame.status == "diverged"
    report: dict[str, Any] = {
        "layers": list(frame.network.sizes),
        "members": len(frame.networks),
        "parameters": frame.network.parameter_count,
        "recipe": run.recipe,
        "status": status_of(frame),
        "split": asdict(dataset.split),
        "train_examples": len(trainer.order),
        "validation_examples": len(trainer.validation_rows),
        "epochs": frame.epoch,
        "kept_epoch": frame.kept.number,
        **(_without_scores(run) if diverged else run.evaluation(frame).scores),
        "train_seconds": trainer.seconds,
        "examples_per_second": trainer.examples_per_second,
        "diagnosis": diagnosis and diagnosis.name,
        "command": run.command(frame),
        "warnings": notes_on(run, diagnosis),
        "model": str(saved) if saved else None,
    }
    if dataset.kind == "gate":
        reached = frame.status == "learned" or frame.settings.goal is None
        report["learned"] = reached and report["test_accuracy"] == 1
    if dataset.columns:
        report["columns"] = [{"name": c.name, "role": c.role, "why": c.why} for c in dataset.columns]
    return report


def table_findings(run: Run, frame: Frame) -> dict[str, Any]:
    """What a linear model scores, and which columns mattered. Each takes a while."""
    dataset = run.dataset
    if dataset.kind != "table":
        return {}
    rises = None if frame.status == "diverged" else importance(run.evaluation(frame).model, dataset.test)
    return {"linear": linear_score(dataset), "importance": rises}


def notes_on(run: Run, diagnosis: Diagnosis | None) -> list[str]:
    return [*run.dataset.warnings, *([str(diagnosis)] if diagnosis else [])]


def _without_scores(run: Run) -> dict[str, Any]:
    """The usual keys, for a run that has diverged."""
    test = run.dataset.test
    scores = run.dataset.target.scores(test.labels, np.zeros((len(test), run.trainer.network.sizes[-1])))
    scores |= {} if test.weights is None else {"ams": None}
    return {key: value if key in _TRUE_OF_ANY_NETWORK else None for key, value in scores.items()}
