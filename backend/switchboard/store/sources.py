"""How far each of a frame's conversations has been read."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from switchboard.store.database import Stale, Store, Transaction


class SourceState(StrEnum):
    BEHIND = "behind"  # there is known to be more
    READ = "read"
    LEFT = "left"  # whatever is added now is not this frame's


class Source(Struct, frozen=True):
    frame: str
    uuid: str
    transcript: str | None
    kind: str | None  # the provider
    place: int  # it rises each time that the frame comes to a session
    cursor: str
    copied_until: float | None  # the log has its items up to this time from elsewhere
    state: SourceState


async def of_frame(store: Store, frame: str) -> list[Source]:
    """Those that may have more, in the order in which the frame had them."""
    sql = "SELECT * FROM sources WHERE frame = ? AND state != 'left' ORDER BY place"
    return [msgspec.convert(dict(row), Source) for row in await store.rows(sql, frame)]


async def advance(change: Transaction, seen: Source, reached: Source) -> None:
    if not await change.execute(
        "UPDATE sources SET cursor = ?, copied_until = ?, state = ?"
        " WHERE frame = ? AND uuid = ? AND cursor = ? AND place = ? RETURNING 1",
        *(reached.cursor, reached.copied_until, reached.state),
        *(seen.frame, seen.uuid, seen.cursor, seen.place),
    ):
        raise Stale("conversation")


async def frames_behind(store: Store) -> list[str]:
    rows = await store.rows("SELECT DISTINCT frame FROM sources WHERE state = 'behind'")
    return [row["frame"] for row in rows]


async def owners(store: Store) -> dict[str, str]:
    """The name of the frame that has, or once had, each session."""
    sql = "SELECT uuid, name FROM sources JOIN frames ON frames.id = sources.frame"
    return {row["uuid"]: row["name"] for row in await store.rows(sql)}
