"""Writes a frame's log, a page and its frontier at a time, and reads it."""

from collections.abc import Sequence
from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from switchboard.model.frames import Frame, Usage
from switchboard.model.items import Item, ItemKind
from switchboard.store import words
from switchboard.store.database import Stale, Store, Transaction

END = 1 << 62  # past every ordinal
_ROWS_AT_ONCE = 1000  # so that a long log keeps nobody else from reading
# They are searched as papers of the frame that they belong to.
_UNINDEXED = (ItemKind.BRIEF, ItemKind.HANDOFF)


class Log(Struct, frozen=True):
    """A log's frontier. Two logs with the same ordinal and digest have the same items."""

    id: int | None
    frame: str
    ordinal: int = 0
    digest: str = ""
    session: str | None = None  # the one that its last item came from
    heard_at: float = 0.0  # the time of the newest item from a transcript
    claimed_at: float = 0.0  # and of the newest payload
    tokens: int = 0
    base: int | None = None  # the log that it was forked from
    inherited: int = 0  # how many of that log's items it begins with


class Batch(Struct, frozen=True):
    """Items made ready for `append`, which is work to do before the store is held."""

    rows: str
    ordinal: int
    digest: str
    after: Log


async def frontier(store: Store, frame: str) -> Log:
    rows = await store.rows("SELECT * FROM logs WHERE frame = ?", frame)
    return Log(*rows[0]) if rows else Log(None, frame)


def batch(after: Log, items: Sequence[Item]) -> Batch:
    rows, digest = [], after.digest
    for item in items:
        text = item.text.replace("\0", "\ufffd")  # SQLite's JSON would end the text there
        digest = sha256(f"{digest}{item.kind}\n{text}".encode()).hexdigest()
        rows.append((item.kind, item.at, text, "" if item.kind in _UNINDEXED else words.of(text)))
    return Batch(msgspec.json.encode(rows).decode(), after.ordinal + len(rows), digest, after)


async def append(change: Transaction, frame: Frame, batch: Batch, reached: Log) -> Log:
    """Add the items and move the frontier, unless another writer has or the frame is gone."""
    reached = replace(reached, ordinal=batch.ordinal, digest=batch.digest)
    columns = ", ".join(f"{name} = excluded.{name}" for name in Log.__struct_fields__[2:])
    moved = await change.execute(
        "INSERT INTO logs SELECT ?1, id, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10 FROM frames WHERE id = ?2"
        f" ON CONFLICT (frame) DO UPDATE SET {columns} WHERE ordinal = ?11 RETURNING id",
        *astuple(replace(reached, id=None)),
        batch.after.ordinal,
    )
    if not moved:
        raise Stale("log")
    if batch.ordinal > batch.after.ordinal:
        # One statement, since each row of an `executemany` would wait for the GIL.
        await change.execute(
            "INSERT INTO items (log, ordinal, scope, kind, at, text, words)"
            " SELECT ?, ? + key, ?, json_extract(value, '$[0]'), json_extract(value, '$[1]'),"
            " json_extract(value, '$[2]'), json_extract(value, '$[3]') FROM json_each(?)",
            moved[0]["id"],
            batch.after.ordinal + 1,
            words.scope(frame.project),
            batch.rows,
        )
    return replace(reached, id=moved[0]["id"])


async def inherit(change: Transaction, frame: Frame, base: Log, note: Item) -> None:
    """Begin a new frame's log with all of `base`, which is referred to and not copied."""
    log = Log(None, frame.id, base.ordinal, base.digest, heard_at=base.heard_at)
    log = replace(log, base=base.id, inherited=base.ordinal)
    await append(change, frame, batch(log, [note]), log)


async def set_usage(change: Transaction, frame: Frame, usage: Usage | None) -> None:
    await change.update(frame, usage=usage)


async def flush(store: Store) -> None:
    """Empty the write-ahead log now, or a commit that a switch waits for would have to."""
    await store.rows("PRAGMA wal_checkpoint(PASSIVE)")


async def between(store: Store, log: Log, after: int, before: int) -> list[tuple[int, Item]]:
    found: list[tuple[int, Item]] = []
    for part, end in await _parts(store, log):
        while rows := await store.rows(
            "SELECT ordinal, kind, text, at FROM items"
            " WHERE log = ? AND ordinal > ? AND ordinal < ? ORDER BY ordinal LIMIT ?",
            *(part, after, min(before, end + 1), _ROWS_AT_ONCE),
        ):
            found += [(ordinal, Item(ItemKind(kind), text, at)) for ordinal, kind, text, at in rows]
            after = found[-1][0]
    return found


async def last(store: Store, log: Log, kind: ItemKind) -> Item | None:
    sql = "SELECT text, at FROM items WHERE log = ? AND ordinal <= ? AND kind = ?"
    for part, end in reversed(await _parts(store, log)):
        for text, at in await store.rows(f"{sql} ORDER BY ordinal DESC LIMIT 1", part, end, kind):
            return Item(kind, text, at)
    return None


async def has(store: Store, log: Log, item: Item) -> bool:
    # Times pass through JSON, whose last digit SQLite may read differently.
    sql = "SELECT 1 FROM items WHERE log = ? AND ordinal <= ? AND abs(at - ?) < 1e-4 AND kind = ?"
    for part, end in await _parts(store, log):
        if await store.rows(f"{sql} LIMIT 1", part, end, item.at, item.kind):
            return True
    return False


async def _parts(store: Store, log: Log) -> list[tuple[int | None, int]]:
    """The logs that hold this one's items, the oldest first, each with its last ordinal here."""
    parts = [(log.id, log.ordinal)]
    while log.base is not None:
        parts.insert(0, (log.base, log.inherited))
        rows = await store.rows("SELECT * FROM logs WHERE id = ?", log.base)
        log = Log(*rows[0]) if rows else replace(log, base=None)
    return parts
