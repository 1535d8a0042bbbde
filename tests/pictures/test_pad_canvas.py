import numpy as np
import pytest
from scipy import ndimage

from mlp_tui.handwriting import read_picture
from mlp_tui.pictures.pad import Pad
from tests.pictures.strokes import COLUMNS, ROWS, STROKES


def stroke(pad, cells, erase=False):
    points = [((column + 0.5) / COLUMNS, (row + 0.5) / ROWS) for column, row in cells]
    pad.press(*points[0], erase=erase)
    for point in points[1:]:
        pad.move(*point)
    pad.release()


@pytest.mark.parametrize("digit", STROKES)
def test_ten_digits_drawn_in_whole_cells_are_read(digit, reader):
    pad = Pad()
    for cells in STROKES[digit]:
        stroke(pad, cells)
    assert read_picture(pad.pixels, reader).text == str(digit)


def test_a_stroke_is_joined_and_soft_and_may_leave_the_pad():
    pad = Pad()
    stroke(pad, [(2, 1), (25, 12), (40, 20)])
    assert ndimage.label(pad.pixels > 200)[1] == 1
    assert len(np.unique(pad.pixels)) > 10


def test_nothing_is_drawn_while_the_pen_is_up(reader):
    pad = Pad()
    pad.move(0.5, 0.5)
    assert not pad.pixels.any()
    stroke(pad, [(14, 7)])
    assert pad.pixels.any()
    assert read_picture(pad.pixels, reader).text == ""


def test_undo_takes_back_strokes_erasing_and_clearing():
    pad, states = Pad(), []
    for step in (
        lambda: stroke(pad, [(4, 7), (24, 7)]),
        lambda: stroke(pad, [(14, 2), (14, 12)], erase=True),
        pad.clear,
    ):
        states.append(pad.pixels)
        step()
    assert [ndimage.label(state)[1] for state in (*states, pad.pixels)] == [0, 1, 2, 0]
    for state in (*reversed(states), states[0]):
        pad.undo()
        assert np.array_equal(pad.pixels, state)
