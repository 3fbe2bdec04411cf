"""Every command, agent tool and navigator action, on an empty instance and on a large one."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from statistics import median

from tests.benchmark import commands, figures, large, machine, navigator, tools, tray
from tests.benchmark.failures import Failures
from tests.benchmark.stage import Stage

EMPTY = large.Size(views=1, live=1, closed=0, items=0)
ROUNDS = 3  # a median of three drops the round that loads the code
TOURS = {
    "commands": commands.Tour,
    "machine": machine.tour,
    "tools": tools.tour,
    "navigator": navigator.tour,
    "tray": tray.tour,
}


def table(tours: Iterable[str], failures: Failures, quick: bool, history: float) -> str:
    views, live, history = (3, 10, history / 20) if quick else (20, 200, history)
    size = large.Size(views, live, int(5000 * history), int(1_000_000 * history))
    empty, full = _times(size, tours, failures, 1 if quick else ROUNDS)
    rows = []
    for what in empty | full:
        both = [times.get(what) for times in (empty, full)]
        cells = [figures.SECONDS(each) if each else "failed" for each in both]
        rows.append([what, *cells, f"{both[1] / both[0]:.1f}×" if all(both) else ""])
    drawn = figures.table(("What", "Empty", "Large", "Ratio"), rows)
    untimed = ", ".join(f"`{name}`" for name in commands.untimed(empty))
    return f"{drawn}\n\nLarge is {size}." + f" Not timed: {untimed}." * bool(untimed)


def _times(size: large.Size, tours: Iterable[str], failures: Failures, rounds: int) -> list[dict]:
    """The medians on an empty instance, and on one of that size. The two take turns."""
    print(f"Making an instance with {size}", file=sys.stderr)
    samples = defaultdict(list), defaultdict(list)
    with failures.of("the whole"), Stage() as empty, Stage() as full:
        large.fill(empty.instance, EMPTY)
        large.fill(full.instance, size)
        for tour in tours:
            with failures.of(tour):
                for stage, taken in [*zip((empty, full), samples, strict=True)] * rounds:
                    for what, seconds in TOURS[tour](stage):
                        taken[what].append(seconds)
    return [{what: median(seconds) for what, seconds in each.items()} for each in samples]
