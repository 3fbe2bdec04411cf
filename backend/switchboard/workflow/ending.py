"""Ends launches: stops an agent when asked, and records one that has gone."""

import asyncio
import os
import signal
import time
from contextlib import suppress

from msgspec.structs import replace

from switchboard import processes
from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Frame
from switchboard.model.launches import Launch
from switchboard.model.payloads import TurnState, Way
from switchboard.model.recoveries import Cause
from switchboard.store import frames, launches, payloads, recoveries, results
from switchboard.store.database import Transaction
from switchboard.terminal import panes
from switchboard.terminal.control import Gone, Refused
from switchboard.workflow import (
    consequences,
    containers,
    focus,
    observe,
    projection,
    tracking,
    worktrees,
)
from switchboard.workflow.host import Host

# Closing the pane hangs up on the agent. These follow, so many seconds later.
_ESCALATION = (2.0, signal.SIGTERM), (4.0, signal.SIGKILL)
_STRAY_AFTER = 6.0
_LAST_LINES = 20


async def stop(host: Host, frame: str) -> None:
    """Keep the agent's screen, and begin to end it. The caller holds the lock."""
    launch = host.state.launches.get(frame)
    if not launch or launch.stopping:
        return
    screen = await screen_of(host, launch)
    async with host.store.transaction() as change:
        await results.keep_screen(change, frame, screen)
        await launches.mark_stopping(change, launch)


async def stopped(host: Host, frame: str) -> None:
    """Wait, outside the lock, until an agent that is being ended has gone."""

    def over() -> bool:
        return not ((launch := host.state.launches.get(frame)) and must_end(host, launch))

    await host.until(over, worktrees.STOP_PATIENCE)


async def all_stopped(host: Host) -> None:
    for frame in list(host.state.launches):
        await stopped(host, frame)


def must_end(host: Host, launch: Launch) -> bool:
    """It was stopped, or has outlived its terminal."""
    orphaned = launch.generation != host.tmux.generation and not tracking.server_of(launch)
    return launch.stopping or orphaned or host.processes[launch.frame].pane_closed


async def screen_of(host: Host, launch: Launch) -> str:
    if pane := host.pane_of(launch):
        with suppress(Gone, Refused):
            return await panes.text(host.tmux, pane, history=True)
    return ""


async def finish_all(host: Host) -> None:
    for launch in list(host.state.launches.values()):
        if host.processes[launch.frame].exited:
            if not containers.may_be_running(host, launch.id):
                await _finish(host, launch)
        elif must_end(host, launch):
            await _press(host, launch)
        elif launch.frame not in host.state.frames:
            await stop(host, launch.frame)
            await _press(host, launch)
        elif not host.pane_of(launch):  # its server is dying, or cannot be reached just now
            host.tmux_doubted = True
            host.stir_in(1.0)


async def _press(host: Host, launch: Launch) -> None:
    process = host.processes[launch.frame]
    if process.stop_began is None:
        process.stop_began = time.monotonic()
        if pane := host.pane_of(launch):
            host.leftovers[pane] = launch.id
    waited = time.monotonic() - process.stop_began
    if waited < _STRAY_AFTER:
        host.stir_in(0.5)
        for after, number in _ESCALATION:
            if waited >= after and processes.birth(launch.pid) == launch.birth:
                with suppress(OSError):
                    os.killpg(launch.pid, number)
        return
    async with host.store.transaction() as change:
        await recoveries.add(
            *(change, Cause.STRAY_PROCESS, f"{launch.pid} {launch.birth}", launch.frame),
            f"Process {launch.pid}, a frame's agent, did not end when it was told to.",
            "It may still write to its checkout. See what holds it, and end it yourself.",
        )
    await _finish(host, launch)


async def _finish(host: Host, launch: Launch) -> None:
    await observe.refresh(host, launch.frame)  # its last hooks
    launch = host.state.launches[launch.frame]
    how = "" if launch.stopping else await _how_it_ended(host, launch)
    screen = "" if launch.stopping else await screen_of(host, launch)
    frame = host.state.frames.get(launch.frame)
    activity = launch.activity
    if activity.running:
        cut = TurnOutcome.INTERRUPTED if launch.stopping else TurnOutcome.FAILED
        activity = replace(activity, running=False, outcome=activity.ending or cut)
    async with host.store.transaction() as change:
        await launches.observe(change, launch, activity, launch.frontier)
        await launches.end(change, launch)
        await results.keep_screen(change, launch.frame, screen)
        if frame:
            if not launch.stopping:
                await _keep_last_words(host, change, frame, launch, how, screen)
            if launch.activity.running:
                completed = activity.outcome is TurnOutcome.COMPLETED
                await consequences.of_turn_end(host, change, frame, completed)
            await _end_control_turn(host, change, frame, launch, how, screen)
    if pane := host.pane_of(launch):
        host.leftovers[pane] = launch.id
    tracking.forget(host, launch)
    if ended := await frames.get(host.store, launch.frame):
        projection.follow(host, ended)


async def _how_it_ended(host: Host, launch: Launch) -> str | None:
    """None if it went with the tmux server."""
    for _ in range(20):  # tmux hears of a death at the same moment as we do
        try:
            if launch.generation != host.tmux.generation:
                return None
            pane = await panes.find(host.tmux, launch.pane)
        except Gone:
            await host.tmux.connect()
            continue
        if not pane:
            return "its pane was closed"
        if pane.dead and pane.exit:  # tmux knows the status before it has read the last words
            return f"it exited with {pane.exit}"
        host.tmux.reap()
        await asyncio.sleep(0.01)
    return "it exited"


async def _keep_last_words(
    host: Host, change: Transaction, frame: Frame, launch: Launch, how: str | None, screen: str
) -> None:
    if how is None:
        await frames.mark_ended(change, frame, "It was running when the tmux server ended.", True)
        await recoveries.add(
            *(change, Cause.SERVER_LOST, "", None),
            "The tmux server ended, or the machine restarted, while agents were running.",
            "Run this recovery, or `swbctl frame resume --all`, to resume each on its own session.",
        )
        return
    words = f"{frame.profile} ended: {how}.\n\n{_last_lines(screen)}"
    await frames.mark_ended(change, frame, words.strip(), False)
    if not consequences.in_sight(host, frame):
        await frames.add_news(change, frame)


async def _end_control_turn(
    host: Host, change: Transaction, frame: Frame, launch: Launch, how: str | None, screen: str
) -> None:
    why = f"{how}. {_last_lines(screen, 3)}"
    if not (turn := host.state.turn_under_way(frame.id)):
        # A provider that takes no first prompt would have been given its turn once it was up.
        if how and host.state.next_turn(frame.id) and launch.activity.pulse in observe.UNSTARTED:
            await never_started(host, change, frame, why)
        return
    if turn.way is not Way.LAUNCH or turn.state is not TurnState.SUBMITTED:
        await consequences.uncertain(change, frame, turn, "stopped before it claimed its message")
        return
    # It never got as far as a turn, so whoever starts it next may ask again.
    payload = host.state.payloads[turn.payload]
    await payloads.renew_turn(change, payload)
    if how:
        await never_started(host, change, frame, why)


async def never_started(host: Host, change: Transaction, frame: Frame, why: str) -> None:
    """Whoever was sent here by a move goes back to where they can work."""
    await recoveries.add(
        *(change, Cause.NEVER_STARTED, frame.id, frame.id),
        f"The agent of {frame.name} did not start: {' '.join(why.split())}",
        "What was sent to it is kept. Put the cause right, and start or reopen the frame.",
    )
    for transition in list(host.state.transitions.values()):
        source = host.state.frames.get(transition.source)
        view = host.state.showing(frame.id)
        if transition.target == frame.id and source and view and source.view == view.id:
            await focus.show(host, change, view, source)
            return


def _last_lines(screen: str, count: int = _LAST_LINES) -> str:
    lines = [line[:300] for line in screen.split("\n") if line.strip()]
    return "\n".join(line for line in lines[-count:] if not line.startswith("Pane is dead"))
