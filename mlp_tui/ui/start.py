"""What the app is opened with."""

from dataclasses import dataclass
from pathlib import Path

from mlp_tui import paths
from mlp_tui.lessons import Lesson
from mlp_tui.options import Options
from mlp_tui.readers.names import SHAPES, gates
from mlp_tui.readers.truth_table import is_truth_table


@dataclass(frozen=True)
class Start:
    options: Options | None = None
    output: Path | None = None
    lesson: Lesson | None = None

    def check(self) -> None:
        """Refuse what is plainly wrong before the terminal is taken over."""
        if options := self.lesson.options if self.lesson else self.options:
            from mlp_tui.readers.catalogue import table_file

            table_file(options.data)


@dataclass(frozen=True)
class Display:
    theme: str | None = None
    ascii_only: bool = False
    fps: int = 32


def suits_gates(source: str) -> bool:
    """Whether this is known to fit on a map. A table may turn out to, once it is read."""
    path = paths.typed(source)
    return source.lower() in (*gates(), *SHAPES) or (path.is_file() and is_truth_table(path))
