"""What only its place in a line can tell of a mark: points, minus signs, slashes, and the gaps between."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mlp_tui.pictures.marks.mark import Mark

POINT, MINUS, NO_DIGIT, UNDERLINE = ".", "-", "?", "_"
ODD = 30.0  # How much likelier a mark of the wrong size is to be no digit.
WIDER = 1.7  # Times the usual step from one mark to the next. From here on a gap is a space.


@dataclass(frozen=True, eq=False)
class Written:
    """A mark in its line."""

    mark: Mark
    sign: str | None = None  # What its place says that it is. None leaves it to the network.
    oddness: float = 1.0  # How much likelier its size makes it to be no digit.
    doubtful: bool = False  # Whatever the network says.
    spaced: bool = False  # A space comes before it.

    def oddness_as(self, digit: int) -> float:
        """A tall stroke may be a bracket that reads as a 1. No bracket reads as a 7."""
        return 1.0 if self.mark.is_stroke and digit != 1 else self.oddness


def punctuated(lines: list[list[Mark]], small: list[Mark]) -> list[list[Written]]:
    """Each small mark joins a line in which it means something. The rest are dirt."""
    written = []
    for line in lines:
        height = _height(line)
        top = min(mark.top for mark in line)
        bottom = max(mark.bottom for mark in line) + height / 2
        level = (mark for mark in small if top < mark.middle[1] < bottom)
        joining = {mark: item for mark in level if (item := _small_in(line, mark))}
        small = [mark for mark in small if mark not in joining]
        items = [*(_in_context(line, place) for place in range(len(line))), *joining.values()]
        items.sort(key=lambda item: item.mark.middle)
        written.append(spaced(_stacks_joined(items), height))
    return written


def _height(marks: list[Mark]) -> float:
    return float(np.median([mark.height for mark in marks]))


def _gap(first: Mark, second: Mark) -> int:
    return max(first.left, second.left) - min(first.right, second.right)


def _small_in(line: list[Mark], mark: Mark) -> Written | None:
    """What a small mark is in this line, if it lies there and is in the same pen."""
    x, y = mark.middle
    before = [other for other in line if other.middle[0] < x][-1:]
    after = [other for other in line if other.middle[0] >= x][:1]
    beside = [other for other in before + after if _gap(mark, other) < 1.5 * max(other.height, mark.width)]
    if not beside:
        return None
    tallest = max(beside, key=lambda other: other.height)
    height = tallest.height
    depth = 1 - (np.mean([other.bottom for other in beside]) - y) / height  # 0 at the top, 1 at the foot.
    if not 0.1 < depth < 1.3 or mark.shade < 0.6 * tallest.shade:
        return None
    if mark.length * mark.pen < 0.6 * min(other.pen for other in beside) ** 2:
        return None
    clear = all(_gap(mark, other) > -0.5 * mark.width for other in beside)
    leads = clear and bool(after) and after[0] in beside
    if mark.width > 1.8 * mark.height and 0.2 * height < mark.width < 1.5 * height:
        apart = leads or _gap(mark, tallest) > 0.15 * height
        return Written(mark, MINUS if depth < 0.85 else UNDERLINE) if apart else None
    if depth > 0.75 and mark.width < 0.3 * height:
        # A full stop after a number says nothing about it.
        inside = len(beside) == 2 or (leads and _gap(mark, after[0]) < 0.5 * height)
        covered = any(0.2 < (x - other.left) / other.width < 0.7 and y < other.bottom for other in beside)
        return Written(mark, POINT) if inside and not covered and mark.size > 0.06 * height else None
    if mark.size > 0.25 * height and clear and not mark.is_blot and depth < 0.9:
        return _sized(mark, height, height)
    return None


def _in_context(line: list[Mark], place: int) -> Written:
    mark = line[place]
    near = [
        other for other in line[max(0, place - 3) : place + 4] if other is not mark and not other.is_stroke
    ]
    if not near:
        return Written(mark)
    height = _height(near)
    # A bare stroke is a 1, unless it stands evenly between two marks and leans far more than they do.
    between = mark.is_stroke and 0 < place < len(line) - 1
    if between and _gap(line[place - 1], mark) < _gap(mark, line[place + 1]) + 0.2 * height:
        usual = max(0.0, float(np.median([other.lean for other in near])))
        if mark.lean > usual + (0.4 if mark.height > 1.15 * height else 0.65):
            return Written(mark, NO_DIGIT)
        if mark.lean > usual + 0.4:
            return Written(mark, doubtful=True)
    return _sized(mark, height, max(other.height for other in near))


def _sized(mark: Mark, usual: float, tallest: float) -> Written:
    """A bracket is taller than the digits around it, and an operator is small and squat."""
    if mark.is_stroke and mark.height > max(1.25 * usual, 1.1 * tallest):
        return Written(mark, oddness=ODD)
    if mark.is_stroke and mark.height < 0.85 * usual:
        return Written(mark, oddness=1 / ODD)
    is_squat = mark.height < 0.7 * usual and mark.width > 0.8 * mark.height
    return Written(mark, oddness=ODD / 4 if is_squat else 1)


def _stacks_joined(items: list[Written]) -> list[Written]:
    """A dash above another is an equals sign. A low one by itself means nothing."""
    joined = items[:1]
    for item in items[1:]:
        last = joined[-1]
        stacked = _gap(last.mark, item.mark) < -0.5 * min(last.mark.width, item.mark.width)
        if last.sign and item.sign and stacked:
            joined[-1] = Written(last.mark.joined(item.mark), NO_DIGIT)
        else:
            joined.append(item)
    return [item for item in joined if item.sign != UNDERLINE]


def spaced(items: list[Written], height: float) -> list[Written]:
    """The same items, each knowing whether a space comes before it."""
    width = 0.6 * height  # What a digit takes up, even if it is a narrow 1.
    slack = np.array([0 if item.sign else max(0, width - item.mark.width) / 2 for item in items])
    gaps = np.array([_gap(left.mark, right.mark) for left, right in pairwise(items)]) - slack[1:] - slack[:-1]
    steps = np.maximum(gaps, 0) + width
    spaces = steps >= max(_narrowest_space(np.sort(steps), height), width + 0.4 * height)
    return items[:1] + [
        replace(item, spaced=bool(space)) for item, space in zip(items[1:], spaces, strict=True)
    ]


def _narrowest_space(steps: NDArray[np.float64], height: float) -> float:
    """Where the sorted steps fall into a narrow and a wide kind. Even spacing, however wide, has one kind."""
    if len(steps) == 1:
        return 3.5 * height
    for count in range(1 if len(steps) < 4 else 2, len(steps)):
        narrow, wide = steps[:count], steps[count:]
        if wide[0] > 1.15 * narrow[-1] and np.median(wide) > WIDER * np.median(narrow):
            return float(wide[0])
    # Spaces of all widths leave no step in the order.
    return float(1.2 * WIDER * np.percentile(steps, 25)) if len(steps) else 0.0
