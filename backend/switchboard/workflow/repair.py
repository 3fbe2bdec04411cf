"""Finishes the work on checkouts that the last backend had begun."""

import logging
import time

from switchboard.checkouts import removing
from switchboard.errors import SwitchboardError
from switchboard.model.worktrees import WorktreeState
from switchboard.store import checkpoints as stored_checkpoints
from switchboard.store import frames
from switchboard.store import worktrees as stored
from switchboard.workflow import checkpoints, health, restore, suspend, worktrees
from switchboard.workflow.host import Host

log = logging.getLogger(__name__)


async def begin(host: Host) -> None:
    """Before the first settling. The slow part goes on in the background."""
    await health.load(host)
    host.spawn(_repair(host, time.time()))


async def _repair(host: Host, began: float) -> None:
    async with host.lock:
        remaining = [w for w in await stored.remaining(host.store) if w.created_at < began]
        owned = host.state.frames.keys() | host.state.launches.keys()
    await checkpoints.tidy(host, began)
    for worktree in remaining:
        try:
            if worktree.restoring:
                await _restore(host, worktree.project, worktree.restoring)
            elif worktree.id not in owned and worktree.state is not WorktreeState.KEPT:
                await worktrees.release_closed(host, worktree.id)
        except (SwitchboardError, OSError) as error:
            log.warning("%s was not repaired: %s", worktree.path, error)
    await suspend.finish(host)
    for frame in removing.half_deleted(worktrees.home(host)):
        if (gone := await stored.get(host.store, frame)) and gone.state is WorktreeState.REMOVED:
            await removing.delete(gone)


async def _restore(host: Host, project: str, checkpoint_id: str) -> None:
    checkpoint = await stored_checkpoints.get(host.store, checkpoint_id)
    if checkpoint and (frame := await frames.get(host.store, checkpoint.frame)):
        git = worktrees.git_for(host, project)
        await restore.restore(host, git, frame, checkpoint.id, None)
