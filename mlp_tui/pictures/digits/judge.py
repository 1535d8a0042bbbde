"""Asking a network about marks. It settles what their shapes alone cannot."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.marks.mark import Mark

Chances = NDArray[np.float32]

DIGITS = tuple("0123456789")
# The shipped reader has two more classes: any other mark, and several digits that touch.
READER_CLASSES = (*DIGITS, "?", "??")
OTHER, SEVERAL = 10, 11

# That reader expects digits, as MNIST's test set has them. On a page, other marks are so much commoner.
PAGE_ODDS = 50


class Judge:
    """Looks at each mark once, however often it is asked."""

    def __init__(self, fit: Callable[[Grey], Grey], predict: Callable[[Grey], Chances]) -> None:
        self._fit, self._predict = fit, predict
        self._seen: dict[Mark, tuple[Grey, Chances]] = {}

    def look_at(self, marks: Sequence[Mark]) -> list[tuple[Grey, Chances]]:
        """The network's inputs and outputs for each."""
        if new := [mark for mark in marks if mark not in self._seen]:
            pixels = np.array([self._fit(mark.ink) for mark in new])
            self._seen.update(zip(new, zip(pixels, self._predict(pixels), strict=True), strict=True))
        return [self._seen[mark] for mark in marks]

    def sureness(self, marks: Sequence[Mark]) -> Chances:
        """That each is one digit, from 0 to 1."""
        best = np.array([on_a_page(outputs)[:OTHER].max() for _, outputs in self.look_at(marks)], np.float32)
        # A network gives even a scrawl 0.9. The root spreads out the nines that set a real digit apart.
        return np.asarray(1 - 0.99 * (1 - best).clip(0, 1) ** 0.4, np.float32)

    def sureness_of(self, mark: Mark) -> float:
        return float(self.sureness([mark])[0])

    def chance_of(self, kind: int, mark: Mark) -> float:
        ((_, outputs),) = self.look_at([mark])
        return float(on_a_page(outputs)[kind])

    def may_be_several(self, mark: Mark, is_wide: bool) -> bool:
        """A network with ten outputs cannot tell, which leaves only the mark's width."""
        ((_, outputs),) = self.look_at([mark])
        if len(outputs) <= SEVERAL:
            return is_wide
        chances = on_a_page(outputs)
        return bool(chances[SEVERAL] > 0.1 or (is_wide and chances[OTHER] > 0.5))


def on_a_page(outputs: Chances, oddness: float = 1.0) -> Chances:
    """The chance of each of READER_CLASSES. A network with ten outputs gives the last two none."""
    chances = np.zeros(len(READER_CLASSES), np.float32)
    chances[: len(outputs)] = outputs
    chances[OTHER:] *= PAGE_ODDS * oddness
    return np.asarray(chances / chances.sum())
