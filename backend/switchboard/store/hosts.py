"""The other hosts, each with its last known status."""

from switchboard.model.hosts import OtherHost
from switchboard.store.database import Store, Transaction


async def listed(store: Store) -> list[tuple[OtherHost, bytes | None]]:
    rows = await store.rows("SELECT name, target, swbctl, status FROM hosts ORDER BY rowid")
    return [(OtherHost(*row[:3]), row["status"]) for row in rows]


async def put(change: Transaction, other: OtherHost) -> None:
    await change.execute(
        "INSERT INTO hosts VALUES (?, ?, ?, NULL)"
        " ON CONFLICT (name) DO UPDATE SET swbctl = excluded.swbctl",
        *(other.name, other.target, other.swbctl),
    )


async def set_status(change: Transaction, other: OtherHost, status: bytes | None) -> None:
    sql = "UPDATE hosts SET status = ? WHERE name = ? AND target = ?"
    await change.execute(sql, status, other.name, other.target)


async def delete(change: Transaction, other: OtherHost) -> None:
    await change.execute("DELETE FROM hosts WHERE name = ?", other.name)
