"""Single values that the backend keeps across its restarts."""

from switchboard.store.database import Store, Transaction


async def get(store: Store, name: str) -> str | None:
    rows = await store.rows("SELECT value FROM settings WHERE name = ?", name)
    return rows[0]["value"] if rows else None


async def put(change: Transaction, name: str, value: str) -> None:
    await change.execute("REPLACE INTO settings VALUES (?, ?)", name, value)
