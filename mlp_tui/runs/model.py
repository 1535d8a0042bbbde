"""A trained network, with all that is needed to use it: class names and the encoding of its inputs."""

from __future__ import annotations

import gzip
import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.examples import target_rows
from mlp_engine.network import Network
from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import write_atomically
from mlp_tui.network_file import EXACT_DIGITS, is_network_file, network_bytes, read_network
from mlp_tui.readers.names import EXTRA_INPUTS
from mlp_tui.readers.shapes import expand
from mlp_tui.text import printable

if TYPE_CHECKING:
    from mlp_tui.problem.features import Encoding


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    classes: tuple[str, ...]
    image_shape: tuple[int, int] | None = None
    encoding: Encoding | None = None
    extra_inputs: tuple[str, ...] = ()
    command: str = ""  # The one that trained it.
    named: bool = True  # False if its file named no classes, so that they are merely numbered.
    held_out: int | None = None  # The `fingerprint` of a table's test rows.
    report: dict[str, Any] | None = field(default=None, repr=False)  # As `train --json` prints. Not saved.

    def encode(self, rows: Any) -> NDArray[Any]:
        """The network's inputs for table rows, images or rows of numbers."""
        if self.encoding:
            return expand(self.encoding.encode(rows), self.extra_inputs)
        try:
            inputs = np.asarray(rows)
            if not (self.image_shape and inputs.dtype == np.uint8):
                with np.errstate(over="ignore"):  # The network names the row.
                    inputs = inputs.astype(np.float32, copy=False)
        except (TypeError, ValueError, OverflowError) as error:
            raise MlpError(f"This network takes rows of numbers: {error}.") from error
        if self.image_shape and inputs.shape[-2:] == self.image_shape:
            inputs = inputs.reshape(-1, self.network.inputs)
        if self.image_shape and inputs.dtype != np.uint8 and inputs.size and inputs.max() >= 2:
            inputs = inputs * np.float32(1 / 255)  # Pixels from 0 to 255 in a wider type.
        inputs = np.atleast_2d(inputs)
        return expand(inputs, self.extra_inputs) if inputs.shape[1:] == (2,) else inputs

    def predict(self, rows: Any) -> NDArray[np.str_]:
        """The name of each row's class."""
        return np.array(self.classes)[self.network.answer(self.encode(rows), len(self.classes))[0]]

    def predict_proba(self, rows: Any) -> NDArray[Any]:
        """A column for each of `classes`; each row sums to 1."""
        return self.probabilities(self.network.predict(self.encode(rows)))

    def probabilities(self, outputs: NDArray[Any]) -> NDArray[Any]:
        if self.network.layers[-1].activation == "softmax":
            return outputs
        chances = np.clip(outputs, 0, 1)
        count = chances.shape[1]
        if count < len(self.classes):  # Each output is one bit of the class's number.
            bits = target_rows(len(self.classes), count, chances.dtype)[:, :count]
            return np.asarray(np.where(bits, chances[:, None], 1 - chances[:, None]).prod(axis=2))
        chances += 1e-30  # Outputs that are all 0 share equally.
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def summary(self) -> str:
        network = self.network
        lines = [
            f"{'layer':<8}{'size':>8}  {'activation':<12}{'parameters':>10}",
            f"{'input':<8}{network.inputs:>8,}",
        ]
        for index, layer in enumerate(network.layers):
            name = "output" if index == len(network.layers) - 1 else f"hidden {index + 1}"
            lines.append(
                f"{name:<8}{layer.size:>8,}  {layer.activation:<12}{network.matrix(index).size:>10,}"
            )
        lines += [f"{'total':<30}{network.parameter_count:>10,}", f"classes: {', '.join(self.classes)}"]
        if self.command:
            lines.append(f"made by: {self.command}")
        return "\n".join(map(printable, lines))

    def save(self, path: str | os.PathLike[str], digits: int = EXACT_DIGITS) -> None:
        """Write the network file, gzipped if the name ends in .gz. Fewer `digits` round the weights."""
        file, content = paths.typed(path), self.to_bytes(digits)
        check_output(file, or_empty=True)
        write_atomically(
            file, gzip.compress(content, 6, mtime=0) if file.suffix.lower() == ".gz" else content
        )

    def to_bytes(self, digits: int = EXACT_DIGITS) -> bytes:
        notes = {
            "classes": self.classes if self.named else None,
            "image_shape": self.image_shape,
            "encoding": self.encoding.to_json() if self.encoding else None,
            "extra_inputs": self.extra_inputs,
            "command": self.command,
            "held_out": self.held_out,
        }
        return network_bytes(self.network, notes, digits)


def check_output(path: Path, or_empty: bool = False) -> None:
    """A network may replace another network, and nothing else."""
    with explained("write", path):
        try:
            empty = not path.stat().st_size and path.is_file()
        except FileNotFoundError:
            empty = False
        if path.exists() and not (is_network_file(path) or (or_empty and empty)):
            raise MlpError(f"{path} is not a network file, so it will not be replaced. Choose another name.")
        folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise MlpError(f"Cannot write {path}: {folder} is not a writable folder.")
        if path.exists() and not os.access(path, os.W_OK):
            raise MlpError(f"{path} is read-only, so it will not be replaced. Choose another name.")


def load(path: str | os.PathLike[str]) -> Model:
    """Open a network file, ours or any other in the `mlp 1` layout."""
    file = paths.typed(path)
    network, notes = read_network(file)
    try:
        return _annotated(network, notes)
    except MlpError as error:
        raise MlpError(f"Cannot load {file}. {error}") from error


def _annotated(network: Network, notes: dict[str, Any]) -> Model:
    outputs = network.sizes[-1]
    classes = _listed(notes, "classes", str) or tuple(str(number) for number in range(max(2, outputs)))
    shape = _listed(notes, "image_shape", int) or ((28, 28) if not notes and network.inputs == 784 else None)
    extras = _listed(notes, "extra_inputs", str)
    encoding, features = None, 2 if extras else network.inputs
    if notes.get("encoding") is not None:
        from mlp_tui.problem.features import Encoding

        encoding = Encoding.from_json(notes["encoding"])
        features = encoding.width
    fits = (
        len(set(classes)) == len(classes) > 1
        and len(classes) in (outputs, 2 ** min(outputs, 16))
        and (network.layers[-1].activation != "softmax" or len(classes) == outputs)
        and (shape is None or (len(shape) == 2 and min(shape) > 0 and math.prod(shape) == network.inputs))
        and set(extras) <= set(EXTRA_INPUTS)
        and features + sum(len(EXTRA_INPUTS[extra]) for extra in extras) == network.inputs
    )
    if not fits:
        raise MlpError("Its classes or inputs do not fit its layers. Get a fresh copy of the file.")
    command, named = str(notes.get("command", "")), bool(notes.get("classes"))
    held_out = notes.get("held_out") if isinstance(notes.get("held_out"), int) else None
    return Model(network, classes, shape, encoding, extras, command, named, held_out)


def _listed(notes: dict[str, Any], key: str, kind: type) -> tuple[Any, ...]:
    values = notes.get(key) or []
    if not isinstance(values, list) or not all(type(value) is kind for value in values):
        raise MlpError(f"Its note {key!r} is damaged.")
    return tuple(values)
