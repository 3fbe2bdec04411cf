"""Puts a frame away, with the tasks below it, and brings them back. All outside the lock."""

import asyncio

from switchboard.checkouts.git import Git
from switchboard.errors import SwitchboardError
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.payloads import TurnState
from switchboard.store import checkpoints as stored
from switchboard.store import launches, payloads
from switchboard.workflow import (
    checkpoints,
    ending,
    health,
    lookup,
    notes,
    observe,
    preparing,
    prompts,
    restore,
    start,
    worktrees,
)
from switchboard.workflow.host import Host, operation
from switchboard.workflow.worktrees import STOP_PATIENCE


async def suspend(host: Host, git: Git, frame: Frame) -> None:
    """The agents stop first, so that each checkpoint is of files at rest."""
    async with operation(host):
        preparing.check_made(host, frame := lookup.still_open(host, frame))
        _, *below = host.state.family(frame)
        family = [frame, *(each for each in below if each.id in host.state.launches)]
        for each in family:
            await observe.refresh(host, each.id)
        await _record(host, [host.state.frames[each.id] for each in family])
        await stop_suspended(host)
    await host.until(lambda: not any(f.id in host.state.launches for f in family), STOP_PATIENCE)
    failures = await asyncio.gather(*(_checkpoint(host, git, each) for each in family))
    if failed := list(filter(None, failures)):
        message = " ".join(failure.message for failure in failed)
        raise SwitchboardError(
            "no_checkpoint", f"{frame.name} is suspended. {message}", failed[0].remedy
        )


async def _record(host: Host, family: list[Frame]) -> None:
    """Each task is named to the nearest of the family above it."""
    told: dict[str, list[str]] = {each.id: [] for each in family}
    for child in family[1:]:
        above = [each.id for each in host.state.lineage(child)[:-1] if each.id in told]
        told[above[-1]].append(child.name)
    async with host.store.transaction() as change:
        for frame in family:
            await notes.withdraw(host, change, frame)
            await stored.add_stopped_children(change, frame, told[frame.id])
            await stored.set_suspended(change, frame, True)


async def stop_suspended(host: Host) -> None:
    """The caller holds the lock."""
    for frame in [each for each in host.state.frames.values() if each.suspended]:
        await ending.stop(host, frame.id)


async def _checkpoint(host: Host, git: Git, frame: Frame) -> SwitchboardError | None:
    try:
        await checkpoints.take(host, git, frame)
    except SwitchboardError as error:
        return error
    return None


async def finish(host: Host) -> None:
    """Complete a suspend that the last backend had begun."""
    if not (suspended := [each for each in host.state.frames.values() if each.suspended]):
        return
    async with operation(host):
        await stop_suspended(host)
    for frame in suspended:
        await ending.stopped(host, frame.id)
        last = await launches.latest(host.store, frame.id)
        since = last.created_at if last else 0.0
        frontier = await checkpoints.frontier(host, frame)
        taken = await stored.of_frame(host.store, frame.id)
        if not any(each.created_at > since and each.frontier == frontier for each in taken):
            await _checkpoint(host, worktrees.git_for(host, frame.project), frame)


async def resume(
    host: Host, caller: Caller, git: Git, frame: Frame, *, drop_queue: bool = False
) -> list[str]:
    """With the tasks that were stopped with it. Gives what to tell."""
    frame = lookup.still_open(host, frame)
    told = await _make_ready(host, git, frame, drop_queue)
    for child in [each for each in host.state.tree() if each.name in frame.stopped_children]:
        try:
            if child.suspended:
                told += await resume(host, caller, git, child, drop_queue=drop_queue)
        except SwitchboardError as error:
            told.append(f"{child.name} stays stopped. {error}")
    async with operation(host):
        if frame.id not in host.state.launches:
            await _prepare_turns(host, lookup.still_open(host, frame))
    await start.resume(host, caller, frame)
    return told


async def _make_ready(host: Host, git: Git, frame: Frame, drop_queue: bool) -> list[str]:
    told: list[str] = []
    await ending.stopped(host, frame.id)
    if health.is_gone(host, frame) and (owner := health.owner_of(host, frame)):
        if not await stored.of_frame(host.store, owner.id):
            health.check_present(host, frame)
        _, told = await restore.restore(host, git, owner, None, None)
    if frame.id in host.state.launches:
        return told
    if drop_queue:
        taken = await stored.of_frame(host.store, frame.id) if frame.suspended else []
        async with operation(host):
            queue = prompts.queued(host, frame)
            await prompts.drop(host, [p for p in queue if not taken or p.id in taken[0].queue])
    return told + await restore.conversation(host, git, frame)


async def _prepare_turns(host: Host, frame: Frame) -> None:
    turn = host.state.next_turn(frame.id)
    if turn and turn.state is TurnState.UNCERTAIN and frame.suspended:
        async with host.store.transaction() as change:  # the suspend came before the claim
            await payloads.renew_turn(change, host.state.payloads[turn.payload])
    await notes.offer(host, frame)
    await notes.urge_on(host, frame)


async def resume_all(
    host: Host, caller: Caller, git: Git, frames: list[Frame], *, drop_queue: bool = False
) -> dict[str, list[str] | SwitchboardError]:
    """One failure stops no other. Children come first, so that a parent's note is true."""
    outcomes: dict[str, list[str] | SwitchboardError] = {}
    for frame in reversed(frames):
        try:
            outcomes[frame.id] = await resume(host, caller, git, frame, drop_queue=drop_queue)
        except SwitchboardError as error:
            outcomes[frame.id] = error
    return outcomes
