"""Finding the test examples that belong to a saved network. All of this runs off the UI thread."""

from __future__ import annotations

import shlex
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import Options

if TYPE_CHECKING:
    from mlp_tui.runs.evaluation import Evaluation
    from mlp_tui.runs.model import Model

_SWITCHES = {"--header": ("header", True), "--no-header": ("header", False), "--balanced": ("balanced", True)}
_SINGLE = ("--target", "--weight", "--test", "--labels", "--test-labels", "--noise")
_REPEATED = ("--drop", "--number", "--category", "--missing")


@cache
def shipped_reader() -> Model:
    from mlp_tui.runs.model import load

    return load(paths.READER)


def saved_networks() -> list[Path]:
    """The newest first."""
    dated = []
    for file in paths.files_in(paths.models(), "*.mlp*"):
        with suppress(OSError):  # Another copy of the program may just have removed it.
            dated.append((file.stat().st_mtime, file))
    return [file for _, file in sorted(dated, reverse=True)]


def data_options(command: str) -> Options | None:
    """How a training command read its data, which decides the rows that were held out."""
    try:
        _, _, data, *words = shlex.split(command, comments=True)
        given: dict[str, Any] = dict(_SWITCHES[word] for word in words if word in _SWITCHES)
        for flag, value in zip(words, words[1:], strict=False):  # noqa: RUF007
            if flag in _SINGLE:
                given[flag[2:]] = float(value) if flag == "--noise" else value
            elif flag in _REPEATED:
                given.setdefault(flag[2:], []).append(value)
        return Options.parse(data, given)
    except ValueError:
        return None


def own_test_set(model: Model) -> tuple[Evaluation, str] | None:
    """The model's answers on the test part of the data that it was trained on, and that data's name."""
    from mlp_tui.readers.catalogue import load_dataset
    from mlp_tui.runs.evaluation import evaluate_on

    options = data_options(model.command) or (Options("mnist") if model.image_shape == (28, 28) else None)
    if options is None:
        return None
    try:
        dataset = load_dataset(options.data, options.table, options.noise, test_only=True)
        evaluation = evaluate_on(model, dataset)
    except MlpError:  # The data has moved or changed since.
        return None
    # A table that was sorted or edited splits differently, and its training rows would flatter the network.
    return (evaluation, dataset.name) if model.held_out in (None, evaluation.part.fingerprint) else None
