"""`make recording`: films the real app in a pseudo-terminal. Needs the DejaVu Sans Mono font."""

import os
import tempfile
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tests.ui.terminal import Terminal

SIZE = (120, 36)
CELL_WIDTH, CELL_HEIGHT = 9, 18
FRAME_SECONDS = 0.2
RIGHT = "\x1b[C"
# Keys to press, the words to wait for, and how many seconds to film.
SCRIPT = [
    ("+", "Network 2-3-1", 5.4),
    (RIGHT * 4, "Network 2-16-16-1", 2.0),
    ("n", "mean slope", 2.4),
    ("S", "True loss", 3.0),
    ("F", "What each neuron adds", 2.4),
    ("2", "60,000 train", 0),
    ("\r", "images/s", 1.0),
    ("++", "100,000/s", 2.0),
    ("u", "Hidden 1", 2.0),
    ("3", "baseline", 0.8),
    ("m", "baseline", 0.8),
    ("n", "Nearest", 2.4),
    ("H", "↑ test", 1.6),
]


@cache
def cell(character: str, ink: str, paper: str, bold: bool) -> Image.Image:
    ink, paper = (f"#{colour}" if colour != "default" else "black" for colour in (ink, paper))
    image = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), paper)
    pen, code = ImageDraw.Draw(image), ord(character[:1] or " ")
    # Terminals draw these to fill the cell exactly, which a font does not.
    if character == "▀":
        pen.rectangle((0, 0, CELL_WIDTH, CELL_HEIGHT // 2 - 1), ink)
    elif "▁" <= character <= "▇":
        pen.rectangle((0, CELL_HEIGHT * (ord("█") - code) // 8, CELL_WIDTH, CELL_HEIGHT), ink)
    elif "█" <= character <= "▏":
        pen.rectangle((0, 0, (CELL_WIDTH - 1) * (ord("▏") - code + 1) // 8, CELL_HEIGHT), ink)
    elif "⠀" <= character <= "⣿":
        for column, bits in enumerate([(0, 1, 2, 6), (3, 4, 5, 7)]):
            for row in (row for row, bit in enumerate(bits) if code >> bit & 1):
                x, y = 1 + 4 * column, 1 + round(4.5 * row)
                pen.rectangle((x, y, x + 2, y + 2), ink)
    else:
        pen.text((0, 0), character, ink, ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", 15))
    return image


def photograph(terminal: Terminal) -> Image.Image:
    image = Image.new("RGB", (SIZE[0] * CELL_WIDTH, SIZE[1] * CELL_HEIGHT))
    for row in range(len(terminal.text.splitlines())):
        for column in range(SIZE[0]):
            at = terminal.screen.buffer[row][column]
            image.paste(cell(at.data, at.fg, at.bg, at.bold), (column * CELL_WIDTH, row * CELL_HEIGHT))
    return image


def film(terminal: Terminal) -> list[Image.Image]:
    """Only notes where each frame ends while the app runs, since drawing them would slow it down."""
    ends = []
    terminal.wait_for("Perceptron")
    for keys, words, seconds in SCRIPT:
        terminal.press(keys)
        terminal.wait_for(words)
        for _ in range(round(seconds / FRAME_SECONDS)):
            terminal.read(FRAME_SECONDS)
            ends.append(len(terminal.output))
    whole, frames = terminal.output, []
    terminal.rewind()
    for end in ends:
        terminal.output = whole[:end]
        frames.append(photograph(terminal))
    return frames


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["MLP_TUI_HOME"] = home
        with Terminal(size=SIZE) as terminal:
            frames = film(terminal)
    poster = round(SCRIPT[0][2] / FRAME_SECONDS) - 2  # XOR learned, for viewers that show one frame only.
    first, *rest = (frame.quantize(255, dither=Image.Dither.NONE) for frame in [frames[poster]] * 4 + frames)
    path = Path(__file__).with_name("recording.gif")
    first.save(path, save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0)
    print(f"{path}: {len(frames)} frames, {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
