"""Rewrites what names a profile, and remembers the changes that are not finished."""

from collections.abc import Iterable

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


async def doubt(change: Transaction, profile: str, variables: Iterable[str]) -> None:
    for variable in variables:
        await change.execute("REPLACE INTO doubted_secrets VALUES (?, ?)", profile, variable)


async def end_doubt(change: Transaction, profile: str) -> None:
    await change.execute("DELETE FROM doubted_secrets WHERE profile = ?", profile)


async def doubted(store: Store) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for profile, variable in await store.rows("SELECT profile, variable FROM doubted_secrets"):
        found.setdefault(profile, []).append(variable)
    return found
