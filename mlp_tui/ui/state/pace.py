"""How fast a run is shown. The pace decides when examples are learned, never what is learned."""

import math
from typing import NamedTuple


class Pace(NamedTuple):
    label: str
    speed: float  # Examples a second. 0 waits for a key, and infinity is flat out.
    gathering: bool = False  # If so, `speed` is a factor on a pace that grows with the epoch.

    def examples_per_second(self, epoch: int, epoch_size: int) -> float:
        """The first epochs change most, so a gathering pace lingers on them."""
        return self.speed * max(2, 0.9 * epoch) * epoch_size if self.gathering else self.speed


BY_KEY = Pace("key by key", 0)
FLAT_OUT = Pace("flat out", math.inf)
SHORTEST_RUN_SECONDS = 6
_SPEEDS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
STEADY = (BY_KEY, *(Pace(f"{speed:,}/s", speed) for speed in _SPEEDS), FLAT_OUT)
GATHERING = (BY_KEY, *(Pace(f"×{factor:g}", factor, True) for factor in (0.1, 0.25, 0.5, 1, 2, 4)), FLAT_OUT)
USUAL_STEADY = Pace("10,000/s", 10_000)
USUAL_GATHERING = Pace("×1", 1, True)


def steady_for(examples: int) -> Pace:
    """The usual pace, or a slower one if a run of so few examples would be over in a blink."""
    most = max(1, min(USUAL_STEADY.speed, examples / SHORTEST_RUN_SECONDS))
    return [pace for pace in STEADY if pace.speed <= most][-1]
