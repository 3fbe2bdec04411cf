"""Notices that a frame's worktree has gone, and says whether a checkpoint can bring it back."""

import os

from switchboard.checkouts.mounts import within
from switchboard.errors import Blocked
from switchboard.model.frames import Frame, Health
from switchboard.model.recoveries import Cause
from switchboard.model.worktrees import WorktreeState
from switchboard.store import checkpoints, recoveries
from switchboard.store import worktrees as stored
from switchboard.workflow import worktrees
from switchboard.workflow.host import Host


def owner_of(host: Host, frame: Frame) -> Frame | None:
    """The open frame whose worktree this one works in."""
    while not frame.branch:
        parent = host.state.frames.get(frame.parent or "")
        if not parent or parent.checkout != frame.checkout:
            return None
        frame = parent
    return frame


def is_gone(host: Host, frame: Frame) -> bool:
    """Definitely so: a folder that cannot be read may still be there."""
    home = worktrees.home(host)
    if not within(frame.checkout, home) or not (owner := owner_of(host, frame)):
        return False
    if owner.id in host.restoring:
        return True
    try:
        os.lstat(f"{home}/{frame.checkout[len(home) + 1 :].partition('/')[0]}/.git")
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


async def review(host: Host) -> None:
    """A stage of settling."""
    frames = list(host.state.frames.values())
    if any(frame.branch for frame in frames):
        host.folders.watch(worktrees.home(host), lambda _: host.stir())
    for frame in frames:
        if is_gone(host, frame):
            if frame.health is Health.OK:
                await mark_gone(host, frame)
        elif frame.health is not Health.OK and (
            not frame.container or frame.id in host.state.launches
        ):
            await mark_well(host, frame)


async def mark_gone(host: Host, frame: Frame) -> None:
    """Its worktree or its container. The caller holds the lock."""
    owner = owner_of(host, frame) if is_gone(host, frame) else None
    saved = any(c.verified for c in await checkpoints.of_frame(host.store, (owner or frame).id))
    graded = Health.RECOVERABLE if saved else Health.LOST
    if graded is not frame.health:
        async with host.store.transaction() as change:
            await stored.set_health(change, frame, graded)
            if not owner or owner.id == frame.id:
                words = _words(frame, graded, owner)
                await recoveries.add(change, Cause.FRAME_GONE, frame.id, frame.id, *words)


async def mark_well(host: Host, frame: Frame) -> None:
    async with host.store.transaction() as change:
        await stored.set_health(change, frame, Health.OK)
        if recovery := host.state.recovery(Cause.FRAME_GONE, frame.id):
            await recoveries.resolve(change, recovery)


async def grade(host: Host, frame_id: str) -> None:
    """Its checkpoints have changed. Called outside the lock."""
    if (seen := host.state.frames.get(frame_id)) and seen.health is not Health.OK:
        async with host.lock:
            for frame in list(host.state.frames.values()):
                if frame.checkout == seen.checkout and frame.health is not Health.OK:
                    await mark_gone(host, frame)
        host.publish()


async def load(host: Host) -> None:
    """A worktree that is half restored counts as gone."""
    remaining = await stored.remaining(host.store)
    host.restoring |= {each.id for each in remaining if each.state is WorktreeState.RESTORING}


def check_present(host: Host, frame: Frame) -> None:
    if is_gone(host, frame):
        raise Blocked("checkout_gone", *_words(frame, frame.health, owner_of(host, frame)))


def _words(frame: Frame, health: Health, owner: Frame | None) -> tuple[str, str]:
    resume = f"`swbctl frame resume --frame {frame.name}`"
    if not owner:
        message = f"The container of {frame.name} was removed. Its checkout is untouched."
        return message, f"{resume} carries on in a new one."
    message = f"The worktree of {owner.name} is gone: {owner.checkout}."
    if health is Health.RECOVERABLE:
        return message, f"{resume} restores it from its checkpoint."
    return (
        f"{message} It has no checkpoint.",
        f"What it committed is on the branch {owner.branch}. Put the folder back, or keep those"
        " commits with `swbctl frame merge` and close the task.",
    )
