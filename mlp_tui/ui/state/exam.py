"""The state of Test: the network under test, its test examples, and the user's own pictures and drawing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.pictures.drawings import subfolders
from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.state.answers import Example
from mlp_tui.ui.state.background import Latest
from mlp_tui.ui.state.base import STARTING, State
from mlp_tui.ui.state.browser import Browser
from mlp_tui.ui.state.drawing import Drawing
from mlp_tui.ui.state.reader import SHIPPED, Reader, noun_for, shipped_reader
from mlp_tui.ui.state.routing import is_picture
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.state.shelf import Shelf, has_picture_name, pictures_in
from mlp_tui.ui.state.worker import Snapshot

if TYPE_CHECKING:
    from mlp_tui.runs.model import Model


@dataclass
class Candidate:
    """A network that is ready to be put under test. Make it off the UI thread."""

    model: Model
    label: str
    browser: Browser | None
    notice: str = ""  # Why there is no browser.
    learned: Callable[[], Dataset] | None = None  # Fetches its training data. None for the same model again.

    def __post_init__(self) -> None:
        self.noun = noun_for(self.model)


class Exam(State):
    def __init__(self, app: App[Any], saver: Saver) -> None:
        super().__init__(app, saver)
        self.model: Model | None = None
        self.label = ""
        self.browser: Browser | None = None
        self.notice = STARTING  # In place of the test examples, while there are none.
        self.reader = Reader()
        self.shelf = Shelf(self.reader, self.queue(), self.changed)
        self.drawing = Drawing(self.reader, saver, self.queue(), self.changed)
        self.source: Shelf | Drawing | None = None  # Of the example in view, if that is not the test set.
        self._loading, self._sorting = Latest(app, self._failed), self.queue()
        self._weighing = self.queue()
        self._learned: Callable[[], Dataset] | None = None

    @property
    def is_empty(self) -> bool:
        return self.model is None and not self._loading.busy

    def example(self) -> Example | None:
        """The one that was last in view, for the views that explain an answer."""
        source = self.source or self.browser
        return source and source.example()

    def importance(self) -> dict[str, float] | None:
        """Of a table's columns. It is worked out when first asked for, and is None until then."""
        browser = self.browser

        def work() -> None:
            from mlp_tui.runs.importance import importance

            if browser:
                browser.importance = importance(browser.model, browser.part) or {}

        if browser and browser.importance is None and not self._weighing.busy:
            self._weighing.ask(work, lambda _: self.changed())
        return browser.importance if browser else None

    def learned_by(self, model: Model) -> Callable[[], Dataset]:
        """Fetches a model's training data, off the UI thread."""
        from mlp_tui.runs.retesting import learned_from

        if self._learned and self.model and model.network is self.model.network:
            return self._learned
        return partial(learned_from, model)

    def load(self, path: Path | None) -> None:
        """None is the shipped reader."""

        def work() -> Candidate:
            from mlp_tui.runs.model import load
            from mlp_tui.runs.retesting import held_out, learned_from

            model, label = (load(path), path.name) if path else (shipped_reader(), SHIPPED)
            learned = partial(learned_from, model, path)
            try:
                return Candidate(model, label, Browser(held_out(model, path)), learned=learned)
            except MlpError as error:
                notice = f"{label}: {error} Press f to choose data to test it on."
                return Candidate(model, label, None, notice, learned)

        self._loading.ask(work, self._adopt)

    def test(self, snapshot: Snapshot, label: str = "") -> None:
        def work() -> Candidate:
            from mlp_tui.runs.evaluation import Evaluation

            model, dataset = snapshot.run.model(snapshot.frame), snapshot.dataset
            evaluation = Evaluation(model, dataset.test, name=dataset.name)
            evaluation.sampled = dataset.test is not dataset.train
            browser = Browser(evaluation)
            return Candidate(model, label or _moment_of(snapshot), browser, learned=lambda: dataset)

        self.browser, self.notice = None, "Scoring…"
        self._loading.ask(work, self._adopt)

    def open_files(self, files: Sequence[Path], show: Callable[[bool], object]) -> None:
        """A network is loaded, data is tested on, and pictures go on the shelf. `show` hears if they did."""
        model, label = self.model, self.label

        def sort() -> Callable[[], object]:
            from mlp_tui.network_file import is_network_file

            first = files[0]
            pictures = [each for file in files for each in (pictures_in(file) if file.is_dir() else [file])]
            if is_network_file(first):
                return partial(self.load, first)
            is_data = not pictures if first.is_dir() else not (is_picture(first) or has_picture_name(first))
            if model and is_data:
                return partial(adopt, _tested_on(model, label, first))
            if not pictures:
                raise MlpError(f"There is no picture in {first}.")
            return partial(shelve, pictures)

        def adopt(candidate: Candidate) -> None:
            self._adopt(candidate)
            show(False)

        def shelve(pictures: Sequence[Path]) -> None:
            self.shelf.add(pictures)
            if len(pictures) > 1:
                self.say(f"Added {len(pictures):,} pictures.")
            show(True)

        self._sorting.ask(sort, lambda act: act())

    def read_again(self) -> None:
        """The way of reading has changed."""
        if self.source is self.shelf:
            self.shelf.read_on()
        elif self.source is self.drawing:
            self.drawing.touched()
        self.changed()

    def _adopt(self, candidate: Candidate) -> None:
        self.model, self.label = candidate.model, candidate.label
        self.browser, self.notice = candidate.browser, candidate.notice
        self._learned = candidate.learned or self._learned
        self.reader.use(candidate.model, candidate.label, candidate.noun)
        for warning in self.browser.evaluation.warnings[:3] if self.browser else ():
            self.say(warning, "warning")
        self.read_again()

    def _failed(self, error: MlpError) -> None:
        self.notice = f"{error} Press l to load a network."
        self.complain(error)
        self.changed()


def _moment_of(snapshot: Snapshot) -> str:
    frame = snapshot.frame
    if frame.status == "learning" and frame.position:
        return f"during epoch {frame.epoch + 1:,}"
    return f"epoch {frame.kept.number:,}"


def _tested_on(model: Model, label: str, path: Path) -> Candidate:
    from mlp_tui.runs.retesting import evaluate

    try:
        return Candidate(model, label, Browser(evaluate(model, Options(path))))
    except MlpError as error:
        if path.is_dir() and not subfolders(path):  # It was hardly meant as a set of test examples.
            raise MlpError(f"There is no picture in {path}.") from error
        raise
