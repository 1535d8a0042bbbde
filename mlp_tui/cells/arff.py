"""Weka's ARFF. scipy reads the declarations. The rows are CSV, and are read as such, since scipy's own
reader takes neither strings nor letters outside ASCII."""

import io
import re
from functools import lru_cache
from pathlib import Path

from mlp_tui.cells.meaning import trimmed
from mlp_tui.errors import MlpError

_START = re.compile(r"(?:\s++|%.*+)*+@relation\b", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
_FREE_KIND = re.compile(r"""(?im)^(@attribute\s+(?:'.*?'|".*?"|\S+)\s+)(?:string|date)\b.*""")
_DOUBLE_QUOTED_NAME = re.compile(r'(?im)^(@attribute\s+)"(.*?)"')
_COMMENT = re.compile(r"\n[ \t]*%.*")
_QUOTED = re.compile(r"""[,\n] *(?:'(?:[^\\'\n]++|\\.)*+'|"(?:[^\\"\n]++|\\.)*+")""")


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def arff_as_csv(text: str, path: Path) -> tuple[str, frozenset[str]]:
    """The table, with the names on the line of `@data`; and the names of the nominal columns."""
    from scipy.io.arff import loadarff

    text = _COMMENT.sub("\n", "\n" + text)[1:]
    data = _DATA.search(text)
    if not data:
        raise MlpError(f"{path} has no @data line, so it holds no rows.")
    declarations = "\n".join(line.strip() for line in text[: data.end()].split("\n"))
    declarations = _DOUBLE_QUOTED_NAME.sub(r"\1'\2'", _FREE_KIND.sub(r"\1numeric", declarations))
    try:
        _, declared = loadarff(io.StringIO(declarations + "\n"))
    except (OSError, ValueError, NotImplementedError, StopIteration) as error:
        raise MlpError(f"The @attribute lines of {path} cannot be read ({error}). Mend them.") from error
    rows = text[data.end() :]
    if rows.lstrip().startswith("{"):
        raise MlpError(f"{path} is a sparse ARFF file. Save it as an ordinary one, or as CSV.")
    rows = _QUOTED.sub(lambda cell: _requoted(cell[0]), rows)
    names = [trimmed(name) for name in declared.names()]
    nominal = frozenset(name for name, kind in zip(names, declared.types(), strict=True) if kind == "nominal")
    return "\n" * text.count("\n", 0, data.start()) + ",".join(map(_csv_cell, names)) + rows, nominal


@lru_cache(maxsize=2**12)
def _requoted(cell: str) -> str:
    """A quoted cell and the separator before it, as CSV has them."""
    return cell[0] + _csv_cell(re.sub(r"\\(['\"\\%])", r"\1", cell[1:].lstrip()[1:-1]))


def _csv_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
