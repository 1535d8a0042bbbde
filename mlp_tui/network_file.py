"""The `mlp 1` network file, and the notes that we add after its last bias."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.network import Layer, Network
from mlp_engine.settings import MAX_LAYERS
from mlp_tui.errors import MlpError
from mlp_tui.files import decode, first_bytes, read_bytes
from mlp_tui.text import shortened

NOTES_VERSION = 1
EXACT_DIGITS = 9  # Enough for any float32 to come back unchanged.
MAX_BYTES = 2**30

_SIGNATURE = re.compile(rb"\W*mlp\W+\d+\W+inputs\W", re.IGNORECASE)
_HEADER = re.compile(r"\s*mlp\s+(\d{1,9})\s+inputs\s+(\d{1,18})\s+layers\s+(\d{1,18})\s", re.IGNORECASE)
_LAYER = re.compile(r"\s*layer\s+(\d{1,18})\s+(\S+)\s+(\S+)\s", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_NOTES = re.compile(r"\s*mlp-tui\s+(\d{1,9})\s", re.IGNORECASE)


def network_bytes(network: Network, notes: dict[str, Any], digits: int = EXACT_DIGITS) -> bytes:
    if not np.isfinite(network.parameters).all():
        raise MlpError("This network has diverged, so there is nothing worth saving.")
    lines = ["mlp 1", f"inputs {network.inputs}", f"layers {len(network.layers)}"]
    for index, layer in enumerate(network.layers):
        lines.append(f"layer {layer.size} {layer.activation} {layer.steepness:.17g}")
        line = " ".join([f"%.{digits}g"] * (network.sizes[index] + 1))
        lines += [line % tuple(neuron.tolist()) for neuron in network.matrix(index).T]
    lines += [f"mlp-tui {NOTES_VERSION}", json.dumps(notes, allow_nan=False), ""]
    return "\n".join(lines).encode("ascii")


def read_network(path: Path) -> tuple[Network, dict[str, Any]]:
    """The network and our notes, which are empty for a file from another program."""
    text = decode(read_bytes(path, MAX_BYTES), path) if _starts_as_network(path) else ""
    header = _HEADER.match(text)
    if not header:
        raise MlpError(
            f"{path} is not a network file: it does not start with 'mlp 1', 'inputs' and 'layers'."
        )
    try:
        return _parse(text, header)
    except MlpError as error:
        raise MlpError(f"Cannot load {path}. {error}") from error


def is_network_file(path: Path) -> bool:
    try:
        return path.is_file() and _starts_as_network(path)
    except MlpError:
        return False


def _starts_as_network(path: Path) -> bool:
    return bool(_SIGNATURE.match(first_bytes(path).replace(b"\0", b"")))  # The zeros of UTF-16.


def _parse(text: str, header: re.Match[str]) -> tuple[Network, dict[str, Any]]:
    version, inputs, depth = map(int, header.groups())
    if version != 1:
        raise MlpError(f"It is in format 'mlp {version}', and only 'mlp 1' is known.")
    if depth > MAX_LAYERS:
        raise MlpError(f"It claims {depth:,} layers; the limit is {MAX_LAYERS}.")
    lowered, position = text.lower(), header.end()
    layers: list[Layer] = []
    matrices = []
    for number in range(1, depth + 1):
        heading = _LAYER.match(text, position)
        if not heading:
            raise MlpError(f"Layer {number} of {depth} should start with 'layer SIZE ACTIVATION STEEPNESS'.")
        end = lowered.find("layer" if number < depth else "mlp-tui", heading.end())
        position = len(text) if end < 0 else end
        size, columns = int(heading[1]), (layers[-1].size if layers else inputs) + 1
        steepness, values = _numbers(heading[3], number), _numbers(text[heading.end() : position], number)
        if len(steepness) != 1:
            raise MlpError(f"Layer {number} should have one number as its steepness.")
        if len(values) != size * columns:
            raise MlpError(
                f"Layer {number} should hold {size * columns:,} numbers, but holds {len(values):,}."
            )
        layers.append(Layer(size, heading[2].lower(), float(steepness[0])))
        matrices.append(values)
    network = Network(inputs, layers)
    for index, values in enumerate(matrices):
        network.matrix(index)[:] = values.reshape(layers[index].size, -1).T
    return network, _notes(text[position:])


def _numbers(text: str, layer: int) -> NDArray[np.float64]:
    try:
        values = np.fromstring(text.strip(), sep=" ")
    except ValueError:
        word = next((word for word in text.split() if not _NUMBER.fullmatch(word)), text)
        raise MlpError(f"Layer {layer} holds {shortened(word, 20)!r}, which is not a number.") from None
    with np.errstate(over="ignore"):
        if not np.isfinite(values.astype(np.float32)).all():
            raise MlpError(f"Layer {layer} holds NaN, infinity or a number too large for float32.")
    return values


def _notes(text: str) -> dict[str, Any]:
    if not text.strip():
        return {}
    marker = _NOTES.match(text)
    if marker and int(marker[1]) > NOTES_VERSION:
        raise MlpError("A newer mlp-tui wrote it. Upgrade to open it.")
    try:
        notes = json.loads(text[marker.end() :]) if marker else None
    except (ValueError, RecursionError):
        notes = None
    if not isinstance(notes, dict):
        raise MlpError("The notes after its last bias are damaged or cut short.")
    return notes
