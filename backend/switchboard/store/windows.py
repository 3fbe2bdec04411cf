"""Reads and writes canonical windows and their leases."""

from msgspec.structs import astuple

from switchboard.model.windows import Window
from switchboard.store.database import Store, Transaction


async def every(store: Store) -> list[Window]:
    return [Window(*row) for row in await store.rows("SELECT * FROM windows")]


async def of_view(store: Store, view: str) -> Window | None:
    rows = await store.rows("SELECT * FROM windows WHERE view = ?", view)
    return Window(*rows[0]) if rows else None


async def of_lease(store: Store, lease: str) -> Window | None:
    rows = await store.rows("SELECT * FROM windows WHERE lease = ?", lease)
    return Window(*rows[0]) if rows else None


async def put(change: Transaction, window: Window) -> None:
    await change.execute("REPLACE INTO windows VALUES (?, ?, ?, ?, ?, ?, ?)", *astuple(window))


async def delete(change: Transaction, window: Window) -> None:
    await change.execute("DELETE FROM windows WHERE lease = ?", window.lease)
