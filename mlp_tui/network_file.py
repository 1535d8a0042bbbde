"""The `mlp 1` network file, and the notes that we add after its last bias."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mlp_engine.settings import MAX_LAYERS, MAX_MEMBERS, MAX_PARAMETERS
from mlp_tui.errors import MlpError
from mlp_tui.files import decode, first_bytes, read_bytes
from mlp_tui.notes import Notes, damaged, note
from mlp_tui.text import shortened

if TYPE_CHECKING:
    from mlp_engine.network import Network

NOTES_VERSION = 2
EXACT_DIGITS = 9  # Enough for any float32 to come back unchanged.
MAX_BYTES = 2**30

_SIGNATURE = re.compile(rb"\W*mlp\W+\d+\W+inputs\W", re.IGNORECASE)
_HEADER = re.compile(r"\s*mlp\s+(\d{1,9})\s+inputs\s+(\d{1,18})\s+layers\s+(\d{1,18})\s", re.IGNORECASE)
_LAYER = re.compile(r"\s*layer\s+(\d{1,18})\s+(\S+)\s+(\S+)\s", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_NOTES = re.compile(r"\s*mlp-tui\s+(\d{1,9})\s+", re.IGNORECASE)


def network_bytes(networks: Sequence[Network], notes: Notes, digits: int = EXACT_DIGITS) -> bytes:
    """An ensemble's further members follow the notes, where no other program looks."""
    first, *others = (_layers_text(network, digits) for network in networks)
    parts = [
        first,
        f"mlp-tui {NOTES_VERSION}",
        json.dumps(notes | {"members": len(networks)}, allow_nan=False),
    ]
    return "\n".join([*parts, *others, ""]).encode("ascii")


def _layers_text(network: Network, digits: int) -> str:
    if not np.isfinite(network.parameters).all():
        raise MlpError("This network has diverged, so there is nothing worth saving.")
    lines = ["mlp 1", f"inputs {network.inputs}", f"layers {len(network.layers)}"]
    for index, layer in enumerate(network.layers):
        lines.append(f"layer {layer.size} {layer.activation} {layer.steepness:.17g}")
        line = " ".join([f"%.{digits}g"] * (network.sizes[index] + 1))
        lines += [line % tuple(neuron.tolist()) for neuron in network.matrix(index).T]
    return "\n".join(lines)


def read_networks(path: Path, encoding: str | None = None) -> tuple[tuple[Network, ...], Notes]:
    """The network, or an ensemble's members, and our notes, which are empty for another program's file."""
    text = decode(read_bytes(path, MAX_BYTES), path, encoding) if _starts_as_network(path) else ""
    if not _HEADER.match(text):
        raise MlpError(
            f"{path} is not a network file: it does not start with 'mlp 1', 'inputs' and 'layers'."
        )
    try:
        return _parse_all(text)
    except MlpError as error:
        raise MlpError(f"Cannot load {path}. {error}") from error


def read_outline(path: Path) -> tuple[tuple[int, ...], Notes]:
    """The layers' sizes and the notes. The weights are passed over, so a long list of runs comes quickly."""
    text = read_bytes(path, MAX_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    header = _HEADER.match(text)
    if not header:
        raise MlpError(f"{path} is not a network file.")
    sizes, position = [int(header[2])], header.end()
    # No number holds the l of "layer" or the m of "mlp-tui", and a single letter is found fastest.
    letter_m, letter_l = list(header[0].strip()[:2])  # In the file's own case.
    for _ in range(min(int(header[3]), MAX_LAYERS)):
        heading = _LAYER.match(text, max(position, text.find(letter_l, position)))
        if not heading:
            raise MlpError(f"{path} is damaged or cut short.")
        sizes.append(int(heading[1]))
        position = heading.end()
    start = text.find(letter_m, position)
    return tuple(sizes), {} if start < 0 else _notes(text, start)[0]


def is_network_file(path: Path) -> bool:
    try:
        return path.is_file() and _starts_as_network(path)
    except MlpError:
        return False


def _starts_as_network(path: Path) -> bool:
    return bool(_SIGNATURE.match(first_bytes(path).replace(b"\0", b"")))  # The zeros of UTF-16.


def _parse_all(text: str) -> tuple[tuple[Network, ...], Notes]:
    lowered = text.lower()
    first, position = _parse(text, lowered, 0)
    notes, position = _notes(text, position)
    networks, members = [first], note(notes, "members", int, 1)
    if not 1 <= members <= MAX_MEMBERS or members * first.parameter_count > MAX_PARAMETERS:
        raise damaged("members")
    while len(networks) < members:
        member, position = _parse(text, lowered, position)
        if (member.inputs, member.layers) != (first.inputs, first.layers):
            raise MlpError("The members of its ensemble differ in shape.")
        networks.append(member)
    if text[position:].strip():
        raise MlpError("The notes after its last bias are damaged or cut short.")
    return tuple(networks), notes


def _parse(text: str, lowered: str, start: int) -> tuple[Network, int]:
    """One network, and where it ends."""
    from mlp_engine.network import Layer, Network

    header = _HEADER.match(text, start)
    if not header:
        raise MlpError("A member of its ensemble is missing, so the file was cut short.")
    version, inputs, depth = map(int, header.groups())
    if version != 1:
        raise MlpError(f"It is in format 'mlp {version}', and only 'mlp 1' is known.")
    if depth > MAX_LAYERS:
        raise MlpError(f"It claims {depth:,} layers; the limit is {MAX_LAYERS}.")
    position = header.end()
    layers: list[Layer] = []
    matrices = []
    for number in range(1, depth + 1):
        heading = _LAYER.match(text, position)
        if not heading:
            raise MlpError(f"Layer {number} of {depth} should start with 'layer SIZE ACTIVATION STEEPNESS'.")
        end = lowered.find("layer" if number < depth else "mlp", heading.end())
        position = len(text) if end < 0 else end
        size = int(heading[1])
        columns = (layers[-1].size if layers else inputs) + 1
        steepness = _numbers(heading[3], number)
        values = _numbers(text[heading.end() : position], number)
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
    return network, position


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


def _notes(text: str, start: int) -> tuple[Notes, int]:
    """The notes, and where they end."""
    marker = _NOTES.match(text, start)
    if not marker and not text[start:].strip():
        return {}, len(text)
    if marker and int(marker[1]) > NOTES_VERSION:
        raise MlpError("A newer mlp-tui wrote it. Upgrade to open it.")
    with suppress(ValueError, RecursionError):
        if marker and text.startswith("{", marker.end()):
            return json.JSONDecoder().raw_decode(text, marker.end())
    raise MlpError("The notes after its last bias are damaged or cut short.")
