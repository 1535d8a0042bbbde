"""A trained network, or an ensemble of them, with all that is needed to use it and the record of its run."""

from __future__ import annotations

import gzip
import math
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.committee import Committee
from mlp_engine.network import Network
from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import check_writable, write_atomically
from mlp_tui.network_file import EXACT_DIGITS, is_network_file, network_bytes, read_networks
from mlp_tui.options import Options
from mlp_tui.problem.inputs import Inputs, inputs_from_notes
from mlp_tui.problem.targets import Classes, Target, target_from_notes
from mlp_tui.runs.evaluation import evaluate_rows
from mlp_tui.runs.history import find_model
from mlp_tui.runs.record import Record
from mlp_tui.runs.sklearn_support import SklearnSupport
from mlp_tui.text import printable, shape_of, shortened


@dataclass(frozen=True, eq=False, repr=False)
class Model(SklearnSupport):
    networks: tuple[Network, ...]  # Of one shape. Their outputs are averaged.
    inputs: Inputs
    target: Target
    record: Record = field(default_factory=Record)
    reporter: Callable[[], dict[str, Any]] | None = None

    @cached_property
    def report(self) -> dict[str, Any] | None:
        """What `train --json` prints; a loaded model has none. It is made when it is first asked for."""
        return self.reporter() if self.reporter else None

    def __getstate__(self) -> dict[str, Any]:
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        return state | {"report": self.report, "reporter": None}

    @property
    def network(self) -> Network:
        """The only one, or an ensemble's first member."""
        return self.networks[0]

    @property
    def classes(self) -> tuple[str, ...]:
        """Their names, as text. Empty for a quantity."""
        return self.target.names

    @property
    def shape(self) -> str:
        return shape_of(self.network.sizes, len(self.networks))

    def outputs(self, inputs: NDArray[Any]) -> NDArray[Any]:
        """The last layer's outputs, for rows that are already encoded."""
        return self.answer(inputs)[1]

    def answer(self, inputs: NDArray[Any]) -> tuple[NDArray[np.int32], NDArray[Any]]:
        """The number of each row's class, if there are classes, and those outputs."""
        guesses, outputs = self._answer(inputs)
        # For a single row, numpy's check would take half as long as the network does.
        finite = math.isfinite(sum(outputs.tolist()[0])) if len(outputs) == 1 else np.isfinite(outputs).all()
        if not finite:
            row = int(np.isfinite(outputs).all(axis=1).argmin()) + 1
            raise MlpError(
                f"Row {row:,} holds numbers so large that the network's sums overflow. Scale them."
            )
        return guesses, outputs

    @cached_property
    def _answer(self) -> Callable[[NDArray[Any]], tuple[NDArray[np.int32], NDArray[Any]]]:
        answerer = self.network if len(self.networks) == 1 else Committee(self.networks)
        as_bits = self.network.sizes[-1] < len(self.classes)
        return partial(answerer.answer, classes=len(self.classes)) if as_bits else answerer.answer

    def predict(self, rows: Any) -> NDArray[Any]:
        """Each row's class, or its value of the quantity."""
        return self.target.answers(self.target.guesses(self.outputs(self._encoded(rows))))

    def predict_proba(self, rows: Any) -> NDArray[Any]:
        """A column for each of `classes`; each row sums to 1."""
        return self.probabilities(self.outputs(self._encoded(rows)))

    def _encoded(self, rows: Any) -> NDArray[Any]:
        if isinstance(rows, str | os.PathLike) and self.inputs.as_columns():
            from mlp_tui.runs.table_files import rows_in

            return rows_in(paths.typed(rows), self.inputs, Options(), warnings.warn)[1]
        return self.inputs.encode(rows)

    def probabilities(self, outputs: NDArray[Any]) -> NDArray[Any]:
        if not isinstance(self.target, Classes):
            raise MlpError("This network predicts a quantity, so it has no probabilities. Use predict.")
        if self.network.layers[-1].activation == "softmax":
            return outputs
        return self.target.probabilities(outputs)

    def evaluate(self, rows: Any, labels: Any = None) -> dict[str, Any]:
        """What `evaluate --json` prints. A table's rows hold their labels; other rows need `labels`."""
        result = evaluate_rows(self, rows, labels)
        for warning in result.warnings:
            warnings.warn(warning, stacklevel=2)
        return result.report()

    def summary(self) -> str:
        network, members = self.network, len(self.networks)
        lines = [
            f"{'layer':<8}{'size':>8}  {'activation':<12}{'parameters':>10}",
            f"{'input':<8}{network.inputs:>8,}",
        ]
        for index, layer in enumerate(network.layers):
            name = "output" if index == len(network.layers) - 1 else f"hidden {index + 1}"
            lines.append(
                f"{name:<8}{layer.size:>8,}  {layer.activation:<12}{network.matrix(index).size:>10,}"
            )
        lines.append(f"{'total':<30}{network.parameter_count:>10,}")
        if members > 1:
            lines.append(f"{f'in {members} such networks':<30}{members * network.parameter_count:>10,}")
        lines.append(self.target.describe())
        if self.record.command:
            lines.append(f"made by: {self.record.command}")
        return "\n".join(map(printable, lines))

    def __repr__(self) -> str:
        return printable(
            f"<Model {self.shape}, from {self.inputs.describe()}; {shortened(self.target.describe(), 60)}>"
        )

    def save(self, path: str | os.PathLike[str], digits: int = EXACT_DIGITS) -> None:
        """Write the network file, gzipped if the name ends in .gz. Fewer `digits` round the weights."""
        file, content = paths.typed(path), self.to_bytes(digits)
        check_output(file, or_empty=True)
        if file.suffix.lower() == ".gz":
            content = gzip.compress(content, 6, mtime=0)
        write_atomically(file, content)

    def to_bytes(self, digits: int = EXACT_DIGITS) -> bytes:
        notes = self.target.to_notes() | self.inputs.to_notes() | self.record.to_notes()
        return network_bytes(self.networks, notes, digits)


def check_output(path: Path, or_empty: bool = False) -> None:
    """A network may replace another network, and nothing else."""
    with explained("write", path), suppress(FileNotFoundError):
        is_empty = not path.stat().st_size and path.is_file()
        if not (is_network_file(path) or (or_empty and is_empty)):
            raise MlpError(f"{path} is not a network file, so it will not be replaced. Choose another name.")
    check_writable(path)


def load(path: str | os.PathLike[str]) -> Model:
    """Open a network file, ours or any other in the `mlp 1` layout, or a kept run by its name."""
    file = find_model(path)
    networks, notes = read_networks(file, encoding="utf-8" if file == paths.READER else None)
    first = networks[0]
    try:
        target = target_from_notes(notes, first.sizes[-1], first.layers[-1].activation)
        return Model(networks, inputs_from_notes(notes, first.inputs), target, Record.from_notes(notes))
    except MlpError as error:
        raise MlpError(f"Cannot load {file}. {error}") from error
