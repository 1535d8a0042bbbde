"""Putting digits in reading order."""

import numpy as np

from mlp_tui.pictures.marks.mark import Mark

STEEPEST = 0.5  # The slope of a line of writing, about 27 degrees.


def in_lines(digits: list[Mark]) -> list[list[Mark]]:
    """Lines from top to bottom, each from left to right. They may slope and wander."""
    slope = _slope(digits)

    def level(mark: Mark) -> float:
        across, down = mark.middle
        return down - slope * across

    def offset(line: list[Mark], mark: Mark) -> float:
        recent = line[-2:]
        height = max(other.height for other in (*recent, mark))
        return abs(level(mark) - sum(map(level, recent)) / len(recent)) / height

    lines: list[list[Mark]] = []
    for mark in sorted(digits, key=lambda mark: mark.middle[0] + slope * mark.middle[1]):
        offsets = [offset(line, mark) for line in lines]
        if offsets and min(offsets) < 0.65:
            lines[int(np.argmin(offsets))].append(mark)
        else:
            lines.append([mark])
    return sorted(lines, key=lambda line: sum(map(level, line)) / len(line))


def _slope(digits: list[Mark]) -> float:
    """The median slope from a digit to its nearest neighbour on the right."""
    middles = np.array([mark.middle for mark in digits])
    slopes = []
    for mark in digits:
        across, down = (middles - mark.middle).T
        beside = np.flatnonzero((np.abs(down) < STEEPEST * across) & (np.abs(down) < mark.height))
        if len(beside):
            nearest = beside[np.hypot(across, 2 * down)[beside].argmin()]
            slopes.append(down[nearest] / across[nearest])
    return float(np.median(slopes)) if len(slopes) > 1 else 0.0
