"""A frame's shared draft, and the text of each composer, which is never lost to another's."""

import time

from msgspec import Struct

from switchboard import limits
from switchboard.store.database import Stale, Store, Transaction

_DRAFT = "SELECT text, revision FROM drafts WHERE frame = ?"


class Draft(Struct, frozen=True):
    text: str = ""
    revision: int = 0


class Detached(Struct, frozen=True):
    id: str
    frame: str
    text: str
    saved_at: float


async def shared(store: Store, frame: str) -> Draft:
    return next((Draft(*row) for row in await store.rows(_DRAFT, frame)), Draft())


async def detached(store: Store, frame: str) -> list[Detached]:
    """What composers held that is not the shared draft, whether they left or crashed."""
    rows = await store.rows(
        "SELECT id, frame, composers.text, saved_at FROM composers LEFT JOIN drafts USING (frame)"
        " WHERE frame = ? AND NOT recovered"
        " AND composers.text NOT IN ('', coalesce(drafts.text, '')) ORDER BY saved_at DESC",
        frame,
    )
    return [Detached(*row) for row in rows]


async def set_shared(change: Transaction, frame: str, text: str) -> Draft:
    [row] = await change.execute(
        "INSERT INTO drafts VALUES (?, ?, 1) ON CONFLICT (frame)"
        " DO UPDATE SET text = excluded.text, revision = revision + (text != excluded.text)"
        " RETURNING text, revision",
        *(frame, text),
    )
    return Draft(*row)


async def save(change: Transaction, frame: str, composer: str, inherited: int, text: str) -> bool:
    """Keep a composer's text. True if it is the shared draft too: nobody else has changed that."""
    held = await change.execute("SELECT revision FROM composers WHERE id = ?", composer)
    revision = held[0]["revision"] if held else inherited
    if ours := (await _shared(change, frame)).revision == revision:
        revision = (await set_shared(change, frame, text)).revision
    await change.execute(
        "INSERT INTO composers VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT (id) DO UPDATE SET"
        " recovered = recovered AND text = excluded.text, text = excluded.text,"
        " revision = excluded.revision, saved_at = excluded.saved_at",
        *(composer, frame, text if text.strip() else "", revision, time.time()),
    )
    return bool(ours)


async def drop(change: Transaction, composer: str) -> None:
    await change.execute("DELETE FROM composers WHERE id = ?", composer)


async def restore(change: Transaction, draft: Detached) -> None:
    sql = "UPDATE composers SET recovered = 1 WHERE id = ? AND NOT recovered RETURNING text"
    if not (rows := await change.execute(sql, draft.id)):
        raise Stale("draft")
    present, text = (await _shared(change, draft.frame)).text, rows[0]["text"]
    merged = limits.text(f"{present}\n\n{text}", "draft") if present.strip() else text
    await set_shared(change, draft.frame, merged)


async def _shared(change: Transaction, frame: str) -> Draft:
    return next((Draft(*row) for row in await change.execute(_DRAFT, frame)), Draft())
