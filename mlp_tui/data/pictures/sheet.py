"""Finding a sheet of paper that lies on something darker."""

import numpy as np
from scipy import ndimage

from mlp_tui.data.pictures.filters import Grey, Mask, closed, eroded, outline_length, resized, shrunk

SURVEY_SIDE = 400
SMALLEST_PHOTO = 100  # Pixels. Anything smaller is already cropped to its digit.


def find_sheet(grey: Grey) -> Mask | None:
    """The inside of a bright, convex, written-on shape that has darkness on at least three sides."""
    if min(grey.shape) < SMALLEST_PHOTO:
        return None
    small = shrunk(grey, SURVEY_SIDE)
    smooth = closed(small, (5, 5))
    dark, light = np.percentile(smooth, (10, 98))
    if dark > 0.75 * light:
        return None
    bright = smooth > (dark + light) / 2
    regions, _ = ndimage.label(bright)
    if not regions.any():
        return None
    paper = regions == np.bincount(regions[bright]).argmax()
    sheet = _spanned(paper) & _spanned(paper.T).T
    sides_reached = sum(side.any() for side in (sheet[0], sheet[-1], sheet[:, 0], sheet[:, -1]))
    convex = sheet.sum() > 0.96 * (_spanned(paper) | _spanned(paper.T).T).sum()
    if sides_reached > 1 or not convex or paper.sum() < 0.8 * sheet.sum():
        return None
    inside = eroded(sheet, (7, 7))
    # A fat white 0 on black is bright and convex too, but its hole is no pen stroke.
    writing = inside & (small < 0.85 * closed(small, (31, 31)))
    squat = outline_length(sheet) ** 2 < 26 * sheet.sum()
    written_on = outline_length(writing) ** 2 > 50 * writing.sum()
    if not (squat and inside.any() and (written_on or not writing.any())):
        return None
    return resized(inside.astype(np.uint8), *grey.shape) > 0


def _spanned(shape: Mask) -> Mask:
    """Each column filled from its first pixel to its last."""
    spanned: Mask = np.logical_or.accumulate(shape) & np.logical_or.accumulate(shape[::-1])[::-1]
    return spanned
