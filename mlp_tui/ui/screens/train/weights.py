"""The first layer's weights as pictures: what each hidden neuron looks for."""

from textual.reactive import reactive

from mlp_tui.ui.lines import Line, centred, message, side_by_side
from mlp_tui.ui.pictures import picture, scaled_to_fit, signed_shares, to_levels
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.worker import Snapshot


class WeightPictures(Canvas):
    snapshot: reactive[Snapshot | None] = reactive(None)
    page = reactive(0)

    def draw(self, width: int, height: int) -> list[Line]:
        if self.snapshot is None:
            return []
        if (shape := self.snapshot.run.dataset.image_shape) is None:
            return message("Only the weights of a network for images make pictures.", width, height)
        weights = self.snapshot.frame.network.matrix(0)[:-1]
        sides = [
            side
            for side in (28, 14, 12, 10)
            if (width + 1) // (side + 1) * ((height + 1) // (side // 2 + 1)) >= 8
        ]
        side = max(sides, default=10)
        across, down = max(1, (width + 1) // (side + 1)), max(1, (height + 1) // (side // 2 + 1))
        count = weights.shape[1]
        first = self.page % -(-count // (across * down)) * across * down
        neurons = range(first, min(count, first + across * down))
        self.note = [
            ("+ ", "bold orange"),
            ("− ", "bold blue"),
            (f"{first + 1}–{neurons.stop} of {count}", "dim"),
        ]
        tiles = []
        for neuron in neurons:
            pixels = scaled_to_fit(weights[:, neuron].reshape(shape), side, side // 2)
            tiles.append([*picture(self.look, to_levels(signed_shares(pixels)), "signed"), []])
        lines = [
            line for row in range(down) for line in side_by_side(tiles[row * across :][:across], side + 1)
        ]
        return centred(lines[:-1], width + 1, height)
