"""The measurements that have targets. Contestants take turns, so that noise falls on each alike."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tests.benchmark import figures
from tests.benchmark import hosts as others
from tests.benchmark.bare import Bare
from tests.benchmark.failures import Failures
from tests.benchmark.figures import BYTES, SHARE, Row
from tests.benchmark.ours import Ours
from tests.benchmark.peer import Peer

PEER, TMUX, PYTHON = "ccmanager", "bare tmux", "`python -c pass`"
_IDLE = 0.0005  # of one core
_SAME = 1.25  # how far apart two medians may be and still count as the same


class Effort(NamedTuple):
    samples: int
    crowd: int
    views: int
    idle_seconds: float


FULL = Effort(samples=24, crowd=50, views=20, idle_seconds=60)
QUICK = Effort(samples=8, crowd=8, views=4, idle_seconds=2)


def table(parts: Iterable[str], failures: Failures, quick: bool) -> str:
    rows = []
    for part in parts:
        with failures.of(part):
            for row in PARTS[part](QUICK if quick else FULL):
                rows.append(row.cells())
                print(*filter(None, rows[-1]), sep="  ", file=sys.stderr)
    return figures.table(figures.HEADINGS, rows)


def in_turn(samples: int, *measures: Callable) -> list[list[float]]:
    """A list of samples for each. One more round goes first, to warm the caches."""
    rounds = [[measure() for measure in measures] for _ in range(samples + 1)]
    return [list(column) for column in zip(*rounds[1:], strict=True)]


def alone(effort: Effort) -> Iterator[Row]:
    with Ours() as ours, Peer() as peer:
        ours.start(1)
        peer.start(1)
        time.sleep(2)
        yield Row("Memory, one agent", [ours.memory()], PEER, [peer.memory()], 1, BYTES)
        mine, its = in_turn(effort.samples // 4, ours.enter, peer.enter)
        yield Row("Entry, backend up", mine, PEER, its, 0.25)
        mine, its = in_turn(effort.samples // 4, ours.enter_cold, peer.enter)
        yield Row("Entry, nothing running", mine, PEER, its, 1)


def pair(effort: Effort) -> Iterator[Row]:
    samples = effort.samples
    with Ours() as ours, Peer() as peer, Bare() as bare:
        for stage in (ours, peer, bare):
            stage.start(2)
        mine, switches, floor = in_turn(samples, ours.switch, peer.switch, bare.switch)
        yield Row("Switch", mine, PEER, switches, 0.2)
        yield Row("Switch", mine, TMUX, floor)
        moves = in_turn(samples // 3, ours.push_and_return)[0]
        for what, mine in zip(("Push", "Return"), zip(*moves, strict=True), strict=True):
            yield Row(what, mine, f"{PEER}'s switch", switches, 0.5)
        mine, its = in_turn(samples // 3, ours.badge, peer.badge)
        yield Row("Status to badge", mine, PEER, its, 0.33)
        mine, its = in_turn(samples * 2, ours.echo, bare.echo)
        yield Row("Typing echo", mine, TMUX, its, 1.1)
        mine, its = in_turn(samples // 6, ours.flood, bare.flood)
        yield Row("Heavy output (4 MB)", mine, TMUX, its, 1.1)
        yield Row("Read by the backend meanwhile", [ours.bytes_read_in_flood()], unit=BYTES)
        mine, its = in_turn(samples * 2, ours.hook, ours.python)
        yield Row("One hook", mine, PYTHON, its, 1.5)


def crowd(effort: Effort) -> Iterator[Row]:
    many, views = f"{effort.crowd} agents", f"{effort.crowd} agents in {effort.views} views"
    with Ours() as ours, Peer() as peer, Ours(effort.views) as spread:
        with ThreadPoolExecutor() as side_by_side:
            stages = ours, peer, spread
            list(side_by_side.map(lambda stage: stage.start(effort.crowd), stages))
            idle, its, widely = side_by_side.map(
                lambda stage: [stage.idle_share(effort.idle_seconds)], stages
            )
        yield Row(f"Idle CPU, {many}", idle, PEER, its, unit=SHARE, limit=_IDLE)
        yield Row(f"Idle CPU, {views}", widely, "one view", idle, unit=SHARE, limit=_IDLE)
        mine, its = in_turn(effort.samples, spread.status, ours.status)
        yield Row(f"`status --json`, {views}", mine, "one view", its, _SAME)
        spread.close()  # its processes would take a share of the pages that are counted next
        yield Row(f"Memory, {many}", [ours.memory()], PEER, [peer.memory()], 0.4, BYTES)
        mine, its = in_turn(effort.samples // 2, ours.switch, peer.switch)
        yield Row(f"Switch, {many}", mine, PEER, its, 0.2)
        mine, its = in_turn(effort.samples, ours.status, ours.python)
        yield Row(f"`status --json`, {many}", mine, PYTHON, its, 4)


def hosts(effort: Effort) -> Iterator[Row]:
    return others.rows(effort, in_turn)


PARTS = {part.__name__: part for part in (pair, alone, crowd, hosts)}
TABLES = {"targets": ["pair", "alone", "crowd"], "hosts": ["hosts"]}
