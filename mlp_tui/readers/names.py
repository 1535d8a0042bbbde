"""The names of the shipped problems. Imports nothing heavy, so that a first screen can list them."""

from pathlib import Path

from mlp_tui import paths

SHAPES = ("blobs", "circle", "moons", "spiral")
CURVES = ("sine", "bump", "steps")
SHIPPED_GATES = ("and", "or", "nor", "xor")


def gate_file(name: str) -> Path:
    return paths.TRUTH_TABLES / f"{name}.txt" if name in SHIPPED_GATES else gates()[name]


def gates() -> dict[str, Path]:
    """Every file in a `truth_tables` folder: the shipped one, the current folder's and the user's."""
    found = {name: gate_file(name) for name in SHIPPED_GATES}
    for folder in (paths.TRUTH_TABLES, Path("truth_tables"), paths.home() / "truth_tables"):
        for file in paths.files_in(folder, "*"):
            if file.suffix.lower() != ".md":  # The folder's own README.
                found.setdefault(file.stem.lower(), file)
    return found
