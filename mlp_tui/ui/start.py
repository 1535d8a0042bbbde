"""What the app is opened with."""

from dataclasses import dataclass
from pathlib import Path

from mlp_tui.lessons import Lesson
from mlp_tui.options import Options


@dataclass(frozen=True)
class Start:
    options: Options | None = None
    output: Path | None = None
    lesson: Lesson | None = None

    def check(self) -> None:
        """Refuse what is plainly wrong before the terminal is taken over."""
        options = self.lesson.options if self.lesson else self.options
        if options and (options.data or not options["from"]):
            from mlp_tui.readers.catalogue import table_file

            table_file(options.data)


@dataclass(frozen=True)
class Display:
    theme: str | None = None
    ascii_only: bool = False
    fps: int = 32
