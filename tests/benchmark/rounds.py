"""How many samples are taken. Contestants take turns, so that noise falls on each alike."""

from collections.abc import Callable
from typing import NamedTuple


class Effort(NamedTuple):
    samples: int
    crowd: int
    views: int
    idle_seconds: float


FULL = Effort(samples=24, crowd=50, views=20, idle_seconds=60)
QUICK = Effort(samples=8, crowd=8, views=4, idle_seconds=2)


def in_turn(samples: int, *measures: Callable) -> list[list[float]]:
    """A list of samples for each. One more round goes first, to warm the caches."""
    rounds = [[measure() for measure in measures] for _ in range(samples + 1)]
    return [list(column) for column in zip(*rounds[1:], strict=True)]
