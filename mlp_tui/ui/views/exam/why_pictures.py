"""Why a picture gets its answer, told from left to right, and the training pictures that are most like it."""

from collections import Counter

import numpy as np

from mlp_tui.ui.paint.lines import Line, centred, cut, figure, message, tiled, width_of
from mlp_tui.ui.paint.pictures import filling, picture, signed_shares, to_levels
from mlp_tui.ui.state.answers import Choice
from mlp_tui.ui.state.explanation import Explanation, Neuron
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.example import Image, verdict

SEARCHING = "Searching…"
_LARGEST_TILE = 28


class Step(Canvas):
    """A picture that fills its frame. Of its `captions`, the first that fits is shown."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.image: Image | None = None
        self.captions: list[Line] = []
        self.placeholder = ""

    def draw(self, width: int, height: int) -> list[Line]:
        self.legend = next((line for line in self.captions if width_of(line) <= width - 3), [])
        if self.image is None:
            return message(self.placeholder, width, height)
        levels = to_levels(filling(self.image.shares, width, height))
        return centred(picture(self.look, levels, self.image.ramp), width, height)


class Story:
    """The four pictures in a row, and the chosen neuron's weights."""

    def __init__(self) -> None:
        self.seen, self.evidence = Step("It sees"), Step("Why?")
        self.change = Step("Add this")
        self.flipped = Step("And it flips")
        self.steps = self.seen, self.evidence, self.change, self.flipped
        self.weights = Step("Weights")
        self.weights.placeholder = "Only the first layer sees pixels."
        self.panels = (*self.steps, self.weights)

    def show(self, shown: Explanation, chosen: Neuron) -> None:
        if (shape := shown.shape) is None:
            return
        self.seen.image = Image(shown.example.inputs.reshape(shape) / 255)
        self.seen.captions = [verdict(shown.answer)]
        if isinstance(answer := shown.answer, Choice):
            self.seen.captions.insert(0, [*verdict(answer), (f" · {answer.scores[answer.guess]:.0%}", "dim")])
        self.evidence.title = why_title(shown)
        self.evidence.captions = [push_key(shown, "orange", "blue")]
        self.evidence.image = _signed(shown.pushes.reshape(shape))
        self._show_flip(shown, shape)
        layer, neuron = chosen
        self.weights.captions = [[(f"neuron {layer + 1}.{neuron + 1}", "accent")]]
        self.weights.image = None
        if shown.hidden and layer == 0:
            self.weights.image = Image(
                signed_shares(shown.model.network.matrix(0)[:-1, neuron].reshape(shape)), "signed"
            )

    def _show_flip(self, shown: Explanation, shape: tuple[int, int]) -> None:
        change, flipped, flip = self.change, self.flipped, shown.pixel_flip
        if flip is None:
            change.image = flipped.image = None
            change.captions = flipped.captions = []
            change.placeholder = "No change was found that flips it." if shown.searched else SEARCHING
            flipped.title, flipped.frame_role = "And it flips", "line"
            return
        said = cut(shown.classes[flip.guess], 12)
        most = int(np.abs(flip.change).max())
        change.image = Image(signed_shares(flip.change.reshape(shape)), "signed")
        flipped.image = Image(flip.pixels.reshape(shape) / 255)
        roomy = width_of([(said, "")]) + 18 <= flipped.outer_size.width or len(said) == 1
        flipped.title = f"Then it says {said}" if roomy else f"Then: {said}"
        flipped.frame_role = "warn"
        gain: Line = [(f"shown ×{figure(255 / most, 2 if most > 2 else 3)}", "dim")]
        inks: Line = [("+ ink ", "bold orange"), ("− ink", "bold blue")]
        change.captions = [[*inks, (" ", "text"), *gain], gain]
        size: Line = [(f"{flip.size:.1%}", "bold warn")]
        flipped.captions = [
            [("smallest found: ", "dim"), *size, (" a pixel", "dim")],
            [("smallest found: ", "dim"), *size],
            [*size, (" a pixel", "dim")],
        ]


def _signed(values: np.ndarray) -> Image:
    """A few very strong pixels would leave the rest dark."""
    strong = np.quantile(np.abs(values[values != 0]), 0.97) if values.any() else 1
    return Image(signed_shares(values.clip(-strong, strong)), "signed")


def why_title(shown: Explanation) -> str:
    return f"Why {cut(shown.said, 12)}?" if shown.model.classes else "Why this value?"


def push_key(shown: Explanation, up_role: str, down_role: str) -> Line:
    up, down = ("for", "against") if shown.model.classes else ("up", "down")
    return [(f"+ {up} ", f"bold {up_role}"), (f"− {down}", f"bold {down_role}")]


class Explaining(Canvas):
    """A panel that draws some part of an explanation."""

    shown: Explanation | None = None


class Nearest(Explaining):
    def found(self, shown: Explanation, width: int, height: int) -> tuple[list[Line], int]:
        """The lines, and how many examples they show."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        self.note, self.legend = [], []
        if (shown := self.shown) is None:
            return []
        if (neighbours := shown.neighbours) is None:
            return message(shown.no_neighbours or SEARCHING, width, height)
        lines, count = self.found(shown, width, height)
        where = "by its last hidden layer" if shown.hidden else "by their inputs"
        among = f"of {len(neighbours):,}"
        self.note = [(f"{among}, {where}" if width > 70 else among, "dim")]
        if shown.model.classes and count > 1:
            labels = neighbours.train.labels[list(shown.nearest[:count])].tolist()
            for label, times in Counter(labels).most_common(3):
                self.legend.append((f"{' · ' if self.legend else ''}{times} labelled ", "dim"))
                self.legend.append((cut(shown.classes[label], 12), f"bold {self.role(shown, label)}"))
        return lines

    @staticmethod
    def role(shown: Explanation, label: float) -> str:
        """By whether it agrees with the answer."""
        return "warn" if isinstance(shown.answer, Choice) and label != shown.answer.guess else "accent"


class NearestPictures(Nearest):
    def __init__(self) -> None:
        super().__init__("Nearest training pictures")

    def found(self, shown: Explanation, width: int, height: int) -> tuple[list[Line], int]:
        assert shown.neighbours and shown.shape
        train, side = shown.neighbours.train, min(2 * height, _LARGEST_TILE, width)
        across = max(1, (width + 1) // (side + 1))
        down = max(1, 2 * height // side)
        tiles = []
        for row in shown.nearest[: across * down]:
            name = f" {cut(shown.model.target.spell(train.labels[row]), max(1, side - 2))} "
            role = f"bold paper on {self.role(shown, train.labels[row])}"
            levels = to_levels(filling(train.inputs[row].reshape(shown.shape) / 255, side, side // 2))
            tiles.append(tagged(picture(self.look, levels), name, role))
        return centred(tiled(tiles, side + 1, across), width + 1, height), len(tiles)


def tagged(lines: list[Line], text: str, role: str) -> list[Line]:
    """A picture with a label over its top left corner."""
    covered = width_of([(text, role)])
    cells = [(character, style) for run, style in lines[0] for character in run]
    return [[(text, role), *cells[covered:]], *lines[1:]]
