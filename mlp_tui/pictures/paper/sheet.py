"""Finding a sheet of paper that lies on something darker."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from mlp_tui.pictures.filters import (
    Grey,
    Mask,
    closed,
    dilated,
    eroded,
    opened,
    outline_length,
    resized,
    shrunk,
)
from mlp_tui.pictures.paper.ink_colour import SURVEY_SIDE

SMALLEST_PHOTO = 100  # Pixels. Anything smaller is already cropped to its digit.


@dataclass(frozen=True)
class Sheet:
    grey: Grey
    paper: Mask | None = None  # Which pixels are the sheet's, unless all are.
    top: int = 0
    left: int = 0

    @property
    def box(self) -> tuple[int, int, int, int]:
        height, width = self.grey.shape
        return self.left, self.top, self.left + width, self.top + height

    @property
    def span(self) -> float:
        """The share of a side that a line across the sheet covers. A tilted sheet does not fill its crop."""
        return 0.97 if self.paper is None else 0.8


def crop_to_sheet(grey: Grey) -> Sheet:
    """Where the table still shows in the crop, the colour of the nearest paper is carried on over it."""
    small = shrunk(grey, SURVEY_SIDE)
    inside = _find_sheet(small)
    if inside is None:
        return Sheet(grey)
    nearest = ndimage.distance_transform_edt(~inside, return_distances=False, return_indices=True)
    beyond = ndimage.uniform_filter(closed(small, (9, 9))[tuple(nearest)], 5)
    paper = resized(inside.astype(np.uint8), *grey.shape)
    box = ndimage.find_objects(paper)[0]
    covered = np.where(paper[box], grey[box], resized(beyond, *grey.shape)[box])
    return Sheet(covered, paper[box] > 0, box[0].start, box[1].start)


def _find_sheet(small: Grey) -> Mask | None:
    """The inside of the one bright, convex shape in a picture, if the writing is on it."""
    if min(small.shape) < SMALLEST_PHOTO:
        return None
    smooth = closed(small, (5, 5))
    dark, light = np.percentile(smooth[::2, ::2], (2, 98))
    bright = smooth > (dark + light) / 2
    if dark >= 0.75 * light:
        return None
    regions, _ = ndimage.label(bright)
    paper = regions == np.bincount(regions[bright]).argmax()
    down, across = _spanned(paper), _spanned(paper.T).T
    sheet = down & across
    convex = sheet.sum() > 0.96 * (down | across).sum() and paper.sum() > 0.55 * sheet.sum()
    squat = outline_length(sheet) ** 2 < 26 * sheet.sum()
    inside, outside = eroded(sheet, (7, 7)), eroded(~sheet, (7, 7))
    if not (convex and squat and inside.any() and outside.mean() > 0.01):
        return None
    if not _has_sharp_edge(smooth, sheet):
        return None  # It is a pool of light, and there may be writing in the dark around it.
    share = (bright & sheet).sum() / bright.sum()
    if sum(side.any() for side in (sheet[0], sheet[-1], sheet[:, 0], sheet[:, -1])) > 1:
        # The dark part may be a shadow on the same page, or the stroke of a tightly cropped digit.
        whole = ndimage.binary_fill_holes(paper).sum() > 0.97 * sheet.sum()
        is_paper = whole and share > 0.93 and not _has_strokes(small, eroded(outside, (11, 11)))
    else:
        # A fat white 0 on black is bright and convex too, but its hole is no pen stroke.
        writing = inside & (small < 0.85 * closed(small, (31, 31)))
        blank = writing.sum() < 0.002 * inside.sum() and sheet.mean() > 0.1
        is_paper = share > 0.8 and (blank or outline_length(writing) ** 2 > 35 * writing.sum())
    return inside if is_paper else None


def _has_sharp_edge(grey: Grey, sheet: Mask) -> bool:
    """Whether, along most of the outline, the whole fall in brightness comes within a few pixels."""
    outline = sheet & ~eroded(sheet, (3, 3))
    near, far = (dilated(grey, window) - eroded(grey, window) for window in ((7, 7), (31, 31)))
    return bool(outline.any() and np.percentile(near[outline] / np.maximum(far[outline], 1), 20) > 0.6)


def _spanned(shape: Mask) -> Mask:
    """Each column filled from its first pixel to its last."""
    spanned: Mask = np.logical_or.accumulate(shape) & np.logical_or.accumulate(shape[::-1])[::-1]
    return spanned


def _has_strokes(grey: Grey, region: Mask) -> bool:
    """Whether anything narrow, dark or light, stands out from the region's own texture."""
    contrast = np.sort((closed(grey, (15, 15)) - opened(grey, (15, 15)))[region])
    return len(contrast) > 15 and bool(contrast[-15] > 2 * contrast[len(contrast) * 4 // 5] + 5)
