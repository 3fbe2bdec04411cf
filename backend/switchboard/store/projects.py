"""Writes projects, and remembers the folders that were used."""

import time

from switchboard.model.frames import Project
from switchboard.store.database import Store, Transaction

_RECENT = 50


async def set_provider(change: Transaction, project: Project, provider: str) -> Project:
    return await change.update(project, provider=provider)


async def delete(change: Transaction, project: Project) -> None:
    """Its frames and their history go too, so the caller reloads the live state."""
    await change.write(Project, "DELETE FROM projects WHERE id = ?", project.id)


async def remember_folder(change: Transaction, path: str, kind: str = "project") -> None:
    await change.execute("REPLACE INTO recent_folders VALUES (?, ?, ?)", kind, path, time.time())


async def recent_folders(store: Store, kind: str = "project") -> list[str]:
    sql = "SELECT path FROM recent_folders WHERE kind = ? ORDER BY rowid DESC LIMIT ?"
    return [row["path"] for row in await store.rows(sql, kind, _RECENT)]
