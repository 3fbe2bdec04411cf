"""Remembers requests that carried an id, so that a repeat gets the first answer."""

from switchboard.errors import BadInput
from switchboard.store.database import Store


async def begin(store: Store, request_id: str, digest: str) -> tuple[bool, bytes | None]:
    """Record the request. Returns whether it was begun before, and its reply if it had one."""
    async with store.transaction() as change:
        new = await change.execute(
            "INSERT OR IGNORE INTO requests VALUES (?, ?, NULL) RETURNING id", request_id, digest
        )
        (row,) = await change.execute("SELECT * FROM requests WHERE id = ?", request_id)
    if row["digest"] != digest:
        raise BadInput(
            "request_id_reused",
            f"Request id {request_id} was used before with other arguments.",
            "Use a new id for a new request.",
        )
    return not new, row["reply"]


async def finish(store: Store, request_id: str, reply: bytes) -> None:
    async with store.transaction() as change:
        await change.execute("UPDATE requests SET reply = ? WHERE id = ?", reply, request_id)


async def forget(store: Store, request_id: str) -> None:
    """A request that failed changed nothing, so its id is free again."""
    async with store.transaction() as change:
        await change.execute("DELETE FROM requests WHERE id = ?", request_id)
