"""Truth-table files: `exemples 4; entrees 2; 1/1/0; 0/1/1; ...`"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mlp_tui.errors import MlpError
from mlp_tui.files import decode, first_bytes, read_bytes
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.inputs import Numbers
from mlp_tui.problem.splits import UNSPLIT
from mlp_tui.problem.targets import Classes
from mlp_tui.text import counted, shortened

MAX_BYTES = 2**24
MAX_OUTPUTS = 8
_NAMES = {"exemples": "ex[ae]mples", "entrees": "entr[eé]es|inputs", "sorties": "sorties|outputs"}
_COUNT = re.compile(
    rf"(?:{'|'.join(f'(?P<{name}>{spellings})' for name, spellings in _NAMES.items())})[\s:=]*(\d{{1,18}})",
    re.IGNORECASE,
)
_FIRST_COUNT = re.compile(rf"^[^\S\n]*{_COUNT.pattern}\s*;", re.IGNORECASE | re.MULTILINE)
# A line stops at a number, and the next does not carry on its entry.
_MISSING_END = re.compile(r"(?<=\d)(?=[^\S\n]*\n\s*[^\s/;])")
# A count of examples that opens the file, or is followed by another count or a row.
_SIGNATURE = re.compile(
    rb"\A\W*exemples\s+\d+\s*;|ex[ae]mples\W*\d+\W+(entr|input|sorties|outputs|[\d.,]+\s*/)", re.IGNORECASE
)


def is_truth_table(path: Path) -> bool:
    start = first_bytes(path).replace(b"\0", b"")  # The zeros of UTF-16.
    return bool(_SIGNATURE.search(re.sub(rb"#[^\r\n]*", b"", start)))


def read_truth_table(path: Path, encoding: str | None = None) -> Dataset:
    counts: dict[str, int] = {}
    rows: list[tuple[int, str]] = []
    text = decode(read_bytes(path, MAX_BYTES), path, encoding)
    for line, entry in _entries(text):
        if not rows and (count := _COUNT.fullmatch(entry)):
            counts |= {name: int(count.groups()[-1]) for name in _NAMES if count[name]}
        else:
            rows.append((line, entry))
    if not (counts.get("exemples") and counts.get("entrees")):
        raise MlpError(f"{path} should start with 'exemples N; entrees M;', both 1 or more.")
    inputs, outputs = counts["entrees"], counts.get("sorties", 1)
    if not 1 <= outputs <= MAX_OUTPUTS:
        raise MlpError(f"{path} has {outputs:,} outputs; a truth table may have 1 to {MAX_OUTPUTS}.")
    values = np.array(
        [_row(f"{path}, line {line}", entry, inputs, outputs) for line, entry in rows], np.float32
    )
    if len(rows) != counts["exemples"]:
        raise MlpError(f"{path} promises {counted(counts['exemples'], 'row')} but has {len(rows):,}.")
    labels = values[:, inputs:] @ 2 ** np.arange(outputs)[::-1]
    part = Part(np.ascontiguousarray(values[:, :inputs]), labels.astype(np.int32))
    classes = tuple(f"{number:0{outputs}b}" for number in range(2**outputs))
    name = Path(path.name.removesuffix(".gz")).stem
    target = Classes(classes, bits=True)
    notes = _contradictions(part, [line for line, _ in rows], path)
    return Dataset(name, "gate", Numbers(inputs), target, part, part, "classic", UNSPLIT, warnings=notes)


def _contradictions(part: Part, lines: list[int], path: Path) -> tuple[str, ...]:
    """A mistyped row would otherwise look like a network that is stuck."""
    seen: dict[bytes, tuple[int, int]] = {}
    for row, label, line in zip(part.inputs, part.labels.tolist(), lines, strict=True):
        first_label, first_line = seen.setdefault(row.tobytes(), (label, line))
        if label != first_label:
            return (
                f"{path}, lines {first_line} and {line}: the same inputs have different outputs, "
                "so no network can learn every row.",
            )
    return ()


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each entry and its line. A title above the counts is passed over, and so is a comment after #."""
    text = "\n".join(line.partition("#")[0] for line in text.splitlines())
    text = _MISSING_END.sub(";", text)
    start = first.start() if (first := _FIRST_COUNT.search(text)) else 0
    line = 1 + text.count("\n", 0, start)
    for entry in text[start:].split(";"):
        if entry.strip():
            yield line + entry[: -len(entry.lstrip())].count("\n"), entry.strip()
        line += entry.count("\n")


def _row(place: str, entry: str, inputs: int, outputs: int) -> list[float]:
    shown = repr(shortened(entry, 30))
    try:
        values = [float(cell.replace(",", ".")) for cell in entry.split("/" if "/" in entry else None)]
    except ValueError:
        raise MlpError(f"{place}: {shown} should be numbers between '/', ending with ';'.") from None
    if len(values) != inputs + outputs:
        raise MlpError(
            f"{place}: {shown} should have {counted(inputs, 'input')} and {counted(outputs, 'output')}."
        )
    if not all(abs(value) < 1e30 for value in values) or not set(values[inputs:]) <= {0, 1}:
        raise MlpError(f"{place}: in {shown}, inputs must be finite and outputs 0 or 1.")
    return values
