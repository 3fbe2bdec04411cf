"""Writes managed worktrees, and the health of the frames that work in them."""

from switchboard.model.frames import Frame, Health
from switchboard.model.worktrees import Copy, Worktree, WorktreeState
from switchboard.store.database import Store, Transaction


async def set_state(
    change: Transaction, worktree: Worktree, state: WorktreeState, restoring: str | None = None
) -> Worktree:
    return await change.update(worktree, state=state, restoring=restoring)


async def set_made(change: Transaction, worktree: Worktree, copies: tuple[Copy, ...]) -> Worktree:
    return await change.update(worktree, state=WorktreeState.PRESENT, copies=copies)


async def set_teardown_failure(change: Transaction, worktree: Worktree, said: str | None) -> None:
    await change.update(worktree, teardown_failure=said)


async def begin_removal(change: Transaction, worktree: Worktree, tip: str | None) -> Worktree:
    removing = {"state": WorktreeState.REMOVING, "tip": tip, "teardown_failure": None}
    return await change.update(worktree, {"state": worktree.state}, **removing)


async def keep(change: Transaction, worktree: Worktree) -> Worktree:
    return await change.update(worktree, state=WorktreeState.KEPT, tip=None)


async def end_removal(change: Transaction, worktree: Worktree) -> None:
    """What came from its branch now belongs where that branch went."""
    await change.update(worktree, state=WorktreeState.REMOVED, copies=())
    await change.execute(
        "UPDATE worktrees SET target = ?, source = ?"
        " WHERE state != 'removed' AND repository = ? AND target = ?",
        *(worktree.target, worktree.source, worktree.repository, worktree.branch),
    )


async def set_health(change: Transaction, frame: Frame, health: Health) -> Frame:
    seen = {"state": frame.state, "checkout": frame.checkout, "health": frame.health}
    return await change.update(frame, seen, health=health)


async def get(store: Store, frame: str) -> Worktree | None:
    return next(iter(await store.select(Worktree, "id = ?", frame)), None)


async def remaining(store: Store) -> list[Worktree]:
    return await store.select(Worktree, "state != 'removed'")


async def around(store: Store, path: str) -> Worktree | None:
    """The one that `path` is in."""
    where = "state != 'removed' AND substr(? || '/', 1, length(path) + 1) = path || '/'"
    return next(iter(await store.select(Worktree, where, path)), None)
