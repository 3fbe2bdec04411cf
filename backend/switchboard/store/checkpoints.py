"""Writes checkpoints, and what a suspend leaves with a frame."""

from collections.abc import Collection, Iterable

from switchboard.model.frames import Frame
from switchboard.model.worktrees import Checkpoint
from switchboard.store.database import Store, Transaction


async def finish(
    change: Transaction,
    checkpoint: Checkpoint,
    digest: str,
    head: str | None,
    files: int,
    size: int,
) -> Checkpoint:
    return await change.update(
        checkpoint, digest=digest, head=head, files=files, size=size, verified=True
    )


async def set_verified(change: Transaction, checkpoint: Checkpoint, verified: bool) -> Checkpoint:
    return await change.update(checkpoint, verified=verified)


async def disown(change: Transaction, checkpoint: Checkpoint) -> None:
    await change.update(checkpoint, digest=None, verified=False)


async def get(store: Store, checkpoint: str) -> Checkpoint | None:
    return next(iter(await store.select(Checkpoint, "id = ?", checkpoint)), None)


async def delete(change: Transaction, checkpoint: Checkpoint) -> None:
    await change.execute("DELETE FROM checkpoints WHERE id = ?", checkpoint.id)


async def of_frame(store: Store, frame: str) -> list[Checkpoint]:
    """Those that were written whole, newest first."""
    where = "frame = ? AND digest IS NOT NULL"
    return await store.select(Checkpoint, where, frame, order="rowid DESC")


async def stranded(store: Store, before: float) -> list[Checkpoint]:
    return await store.select(Checkpoint, "digest IS NULL AND created_at < ?", before)


async def expired(store: Store, before: float) -> list[Checkpoint]:
    """Of frames that closed before then, unless a worktree of theirs remains."""
    return await store.select(
        Checkpoint,
        "created_at < ?1 AND frame NOT IN (SELECT id FROM worktrees WHERE state != 'removed')"
        " AND NOT EXISTS (SELECT 1 FROM frames"
        " WHERE frames.id = checkpoints.frame AND coalesce(closed_at, ?1) >= ?1)",
        before,
    )


async def set_suspended(change: Transaction, frame: Frame, suspended: bool) -> Frame:
    return await change.update(frame, suspended=suspended)


async def add_stopped_children(change: Transaction, parent: Frame, names: Iterable[str]) -> Frame:
    merged = tuple(dict.fromkeys((*parent.stopped_children, *names)))
    seen = {"stopped_children": parent.stopped_children}
    return await change.update(parent, seen, stopped_children=merged)


async def clear_stopped_children(
    change: Transaction, parent: Frame, names: Collection[str]
) -> Frame:
    rest = tuple(name for name in parent.stopped_children if name not in names)
    seen = {"stopped_children": parent.stopped_children}
    return await change.update(parent, seen, stopped_children=rest)
