"""What is particular to EMNIST: its images are stored transposed, and its labels stand for characters."""

import re
import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.files import read_bytes

# The other small letters look like their capitals, and share their classes.
_MERGED = string.digits + string.ascii_uppercase + "abdefghnqrt"
# For a copy that came without its mapping file. The letters are numbered from 1.
_CHARACTERS = {
    "letters": " " + string.ascii_uppercase,
    "balanced": _MERGED,
    "bymerge": _MERGED,
    "byclass": string.digits + string.ascii_uppercase + string.ascii_lowercase,
}


def is_emnist(file: Path) -> bool:
    return file.name.lower().startswith("emnist")


def upright(images: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(images.transpose(0, 2, 1))


def names_of(labels: Sequence[str], file: Path) -> list[str]:
    """`file` is one of the set, such as emnist-letters-train-labels-idx1-ubyte."""
    kind = [*re.split(r"[-_.]", file.name.lower()), ""][1]
    names = {str(number): name for number, name in enumerate(_CHARACTERS.get(kind, "")) if name != " "}
    if (mapping := file.with_name(f"emnist-{kind}-mapping.txt")).is_file():
        # A line has a label and its character's code, and for letters that of the small one too.
        lines = re.findall(rb"(?m)^\W*(\d{1,3})[ \t]+(\d{2,3})\b", read_bytes(mapping, 2**20))
        names = {str(int(label)): chr(int(code)) for label, code in lines}
        if not names or len(set(names.values())) < len(names):
            raise MlpError(f"{mapping} should give each label a character's code of its own. Fetch it again.")
    return [names.get(label, label) for label in labels]
