"""Trains one network of each kind into the folder that is given. Every platform should write the same bytes.

One process trains them all, since starting Python is slow under emulation.
"""

import sys
from pathlib import Path

from mlp_tui.cli import run

SAMPLES = {
    "xor": "xor",
    "mnist": "mnist --epochs 1 --limit 5000",
    "penguins": "penguins",
    "sine": "sine",
    "body-mass": "penguins --target body_mass_g",
}

for name, words in SAMPLES.items():
    if status := run(["train", *words.split(), "--output", str(Path(sys.argv[1], f"{name}.mlp"))]):
        sys.exit(status)
