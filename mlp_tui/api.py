"""`mlp_tui.train`: the command, as a function."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.runs.model import Model
from mlp_tui.runs.run import Run
from mlp_tui.runs.store import Keeper


def train(data: Any, *, output: str | os.PathLike[str] | None = None, **options: Any) -> Model:
    """Train on a named dataset, a file or a DataFrame, with the options of `mlp-tui train`.

    The model's `report` is what `--json` prints. Nothing is saved unless `output` is given.
    """
    stored = isinstance(data, str | os.PathLike)
    asked, dataset = Options.parse(data if stored else "TABLE", options), None
    keeper = Keeper(Path(asked.data).stem, paths.typed(output)) if output else None
    if not stored:
        from mlp_tui.readers.tables.load import load_rows

        dataset = load_rows(data, asked.table)
    run = Run(asked, dataset)
    run.trainer.run()
    frame = run.trainer.frame()
    model, report = run.model(frame), run.report(frame)
    if frame.status == "diverged":
        raise MlpError(report["warnings"][-1])
    for warning in report["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return replace(model, report=report | {"model": str(keeper.finish(model)) if keeper else None})
