"""Rewrites what names a profile, and remembers the renames that are not finished."""

from switchboard.model.frames import Frame, Project
from switchboard.store.database import Store, Transaction


async def rename(change: Transaction, old: str, new: str) -> None:
    await change.write(Frame, "UPDATE frames SET profile = ? WHERE profile = ?", new, old)
    await change.write(Project, "UPDATE projects SET provider = ? WHERE provider = ?", new, old)


async def begin_rename(change: Transaction, old: str, new: str) -> None:
    await change.execute("REPLACE INTO profile_renames VALUES (?, ?)", old, new)


async def end_rename(change: Transaction, old: str) -> None:
    await change.execute("DELETE FROM profile_renames WHERE old = ?", old)


async def unfinished_renames(store: Store) -> list[tuple[str, str]]:
    rows = await store.rows("SELECT old, new FROM profile_renames ORDER BY rowid")
    return [(old, new) for old, new in rows]
