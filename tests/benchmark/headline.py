"""The measurements beside ccmanager and bare tmux."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from tests.benchmark.bare import Bare
from tests.benchmark.figures import BYTES, SHARE, Row
from tests.benchmark.ours import Ours
from tests.benchmark.peer import Peer
from tests.benchmark.rounds import Effort, in_turn
from tests.benchmark.stage import FLOOD_LINES, Stage

PEER, TMUX, PYTHON = "ccmanager", "bare tmux", "`python -c pass`"
_IDLE = 0.0005  # of one core
_SAME = 1.25  # how far apart two medians may be and still count as the same


def alone(effort: Effort) -> Iterator[Row]:
    with Ours() as ours, Peer() as peer:
        ours.start(1)
        peer.start(1)
        time.sleep(2)
        yield Row("Memory, one agent", [ours.memory()], PEER, [peer.memory()], 1, BYTES)
        mine, its = [ours.memory("rss")], [peer.memory("rss")]
        yield Row("The same, with shared pages in full", mine, PEER, its, unit=BYTES)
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
        mine, its = ([ours.bytes_read_in_turn(lines)] for lines in (FLOOD_LINES, 0))
        yield Row("Read by the backend meanwhile", mine, "no output", its, unit=BYTES)
        mine, its = in_turn(samples * 2, ours.hook, ours.python)
        yield Row("One hook", mine, PYTHON, its, 1.5)


def crowd(effort: Effort) -> Iterator[Row]:
    def idling(stage: Stage, seconds: float) -> list[float]:
        stage.start(effort.crowd)
        return [stage.idle_share(seconds)]

    many, views = f"{effort.crowd} agents", f"{effort.crowd} agents in {effort.views} views"
    with Ours() as ours, Peer() as peer, Ours(effort.views) as spread:
        with ThreadPoolExecutor() as side_by_side:
            # The peer is slow to start and then steady; the sidebar wakes once a minute.
            lengths = effort.idle_seconds, effort.idle_seconds / 6, effort.idle_seconds
            idle, its, widely = side_by_side.map(idling, (ours, peer, spread), lengths)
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
