"""Writes which frame is the foreground of a checkout."""

from switchboard.model.frames import Frame, WorkContext
from switchboard.store.database import Stale, Transaction


async def give(change: Transaction, frame: Frame, seen: WorkContext | None) -> None:
    """Make `frame` the foreground, provided that the context is still as `seen`."""
    given = await change.write(
        WorkContext,
        "INSERT INTO contexts VALUES (?1, ?2, 1) ON CONFLICT (id) DO UPDATE"
        " SET foreground = ?2, generation = generation + 1 WHERE generation = ?3",
        frame.checkout,
        frame.id,
        seen.generation if seen else 0,
    )
    if not given:
        raise Stale("foreground")


async def vacate(change: Transaction, frame: Frame) -> None:
    sql = "UPDATE contexts SET foreground = NULL, generation = generation + 1 WHERE foreground = ?"
    await change.write(WorkContext, sql, frame.id)
