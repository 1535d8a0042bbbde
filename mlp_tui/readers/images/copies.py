"""Finding the images that are one picture: copied, saved again, resized, moved, mirrored or turned a little.

How alike two pictures are says little by itself, since any two dashes are alike. Copies are far more alike
than the other pictures of their class.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mlp_tui.pictures.chains import first_of_each_chain
from mlp_tui.problem.inputs import image_hashes

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

# A copy lies within this share of the distance from an image to its ordinary neighbours.
LIKELY, CERTAIN = 0.4, 0.25
NEIGHBOUR = 12  # The first that counts as ordinary. Nearer ones may be copies.
FURTHEST = 0.75  # Neighbours count as no further than this. Unrelated images lie 1.4 apart.
FINE, COARSE = 14, 11  # Images are compared at so many points a side. In a large class, at fewer.
BLOCK = 1000  # Images that are worked on at once.


def originals(pixels: NDArray[np.uint8], labels: NDArray[np.int32], closer: float) -> tuple[Indices, bool]:
    """A number for each image, which its copies share; and whether there is a series.

    In a series, such as the frames of a film, small steps tie most of a class together. That would leave
    nothing to test on, so there only exact copies count.
    """
    _, firsts, numbers = np.unique(image_hashes(pixels), return_index=True, return_inverse=True)
    merged = np.arange(len(firsts))
    classes = labels[firsts]
    any_series = False
    for label in np.unique(classes):
        members = np.flatnonzero(classes == label)
        if len(members) < 3:  # Two have nothing to be measured against.
            continue
        blocks = np.split(firsts[members], range(BLOCK, len(members), BLOCK))
        grid = FINE if len(blocks) == 1 else COARSE
        sketches = np.vstack([_sketches(pixels[block], grid) for block in blocks])
        pairs = [_close_pairs(each, closer) for each in (sketches, _facing_one_way(sketches, grid))]
        chains = first_of_each_chain(np.hstack(pairs), len(members))
        if np.bincount(chains).max() > max(NEIGHBOUR, len(members) / 2):
            any_series = True
        else:
            merged[members] = members[chains]
    return merged[numbers], any_series


def _sketches(pixels: NDArray[np.uint8], grid: int) -> Floats:
    """Each image blurred, centred and of length 1, so that its grain, place and brightness do not count."""
    images = pixels.astype(np.float32)
    images -= np.median(images[:, ::3, ::3], axis=(1, 2), keepdims=True)
    weight = np.abs(images)
    rows, columns = (_blur_about_centre(weight.sum(axis=axis), grid) for axis in (2, 1))
    sketches = (rows @ images @ columns.transpose(0, 2, 1)).reshape(len(images), -1)
    return np.asarray(sketches / (np.linalg.norm(sketches, axis=1, keepdims=True) + 1e-6))


def _blur_about_centre(profiles: Floats, grid: int) -> Floats:
    """For each image, how much each of its rows (or columns) counts at each point of the grid."""
    side = profiles.shape[1]
    places = (np.arange(side, dtype=np.float32) + 0.5) * grid / side
    centres = profiles @ places / (profiles.sum(axis=1) + 1e-6)
    points = centres[:, None] + np.arange(grid, dtype=np.float32) - (grid - 1) / 2
    return np.asarray(np.maximum(1.3 - np.abs(points[:, :, None] - places), 0))


def _facing_one_way(sketches: Floats, grid: int) -> Floats:
    """Each, or its mirror image, whichever is brighter on the left. Mirrored copies then coincide."""
    squares = sketches.reshape(-1, grid, grid)
    mirrored = squares[:, :, ::-1]
    lean = ((squares - mirrored)[:, :, : grid // 2] ** 3).sum(axis=(1, 2))
    return np.where(lean[:, None, None] < 0, mirrored, squares).reshape(sketches.shape)


def _close_pairs(sketches: Floats, closer: float) -> Indices:
    """Two rows: the first of each pair, and the second."""
    sample = sketches[:: 1 + len(sketches) // BLOCK]
    # To compare all pairs of a large class would take minutes. Sorted by any one measure, copies lie close.
    order = np.argsort(sketches @ (sample[0] - sample.mean(axis=0)))
    blocks = np.split(order, range(BLOCK, len(order), BLOCK))
    least = np.empty(len(order), np.float32)
    pairs = []
    for before, block in pairwise([order[:0], *blocks]):
        least[block] = _least_cosines(sketches[block], sample, closer)
        others = np.append(before, block)
        cosines = sketches[block] @ sketches[others].T
        rows, columns = np.divmod(np.flatnonzero(cosines > least[block, None]), len(others))
        mutual = (cosines[rows, columns] > least[others[columns]]) & (block[rows] != others[columns])
        pairs.append([block[rows[mutual]], others[columns[mutual]]])
    return np.hstack(pairs)


def _least_cosines(sketches: Floats, sample: Floats, closer: float) -> Floats:
    """What a copy of each reaches. Sketches that lie d apart have the cosine 1 - d² / 2."""
    rank = min(NEIGHBOUR, len(sample) * 2 // 3)
    cosines = np.partition(sketches @ sample.T, -1 - rank, axis=1)[:, -1 - rank]
    nearby, usual = np.sqrt(2 * (1 - np.array([cosines, sketches @ sample.mean(axis=0)])).clip(0))
    # Where there are so many copies that the neighbour is one too, the whole class sets the scale.
    distances = np.maximum(nearby, 0.2 * usual).clip(max=FURTHEST)
    reach = closer * distances * min(1, len(sample) / 6)  # Among a few, two may be alike by chance.
    return np.asarray(1 - reach**2 / 2)
