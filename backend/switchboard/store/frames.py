"""Writes a frame's columns, each group by itself, and reads closed frames."""

import time

from switchboard.model.frames import (
    ChildResult,
    Frame,
    FrameOutcome,
    FrameState,
    Recipe,
    Session,
)
from switchboard.store.database import Store, Transaction


async def set_state(change: Transaction, frame: Frame, state: FrameState) -> Frame:
    return await change.update(frame, {"state": frame.state}, state=state)


async def close(change: Transaction, frame: Frame, outcome: FrameOutcome) -> Frame:
    closed = {"state": FrameState.CLOSED, "outcome": outcome, "closed_at": time.time()}
    return await change.update(frame, {"state": frame.state}, view=None, cut_off=False, **closed)


async def delete(change: Transaction, frame: Frame) -> None:
    await change.write(Frame, "DELETE FROM frames WHERE id = ?", frame.id)


async def retitle(change: Transaction, frame: Frame, title: str) -> Frame:
    return await change.update(frame, title=title)


async def set_owner(change: Transaction, frame: Frame, view: str | None) -> Frame:
    return await change.update(frame, view=view)


async def mark_focused(change: Transaction, frame: Frame, view: str) -> None:
    await change.update(frame, view=view, focused_at=time.time())


async def mark_launched(change: Transaction, frame: Frame, profile: str, recipe: Recipe) -> Frame:
    return await change.update(
        frame, profile=profile, recipe=recipe, last_words=None, cut_off=False, suspended=False
    )


async def mark_ended(change: Transaction, frame: Frame, last_words: str, cut_off: bool) -> None:
    await change.update(frame, last_words=last_words, cut_off=cut_off)


async def set_session(change: Transaction, frame: Frame, session: Session | None) -> Frame:
    left = frame.session
    if left and left.used and (not session or session.uuid != left.uuid):
        sql = "INSERT OR IGNORE INTO earlier_sessions VALUES (?, ?)"
        await change.execute(sql, frame.id, left.uuid)
    if session and session.used:  # a fork has its own conversation now, and is never copied again
        return await change.update(frame, session=session, fork_of=None)
    return await change.update(frame, session=session)


async def add_news(change: Transaction, frame: Frame) -> None:
    await change.write(Frame, "UPDATE frames SET news = news + 1 WHERE id = ?", frame.id)


async def mark_read(change: Transaction, frame: Frame) -> None:
    """The receipt covers the news that `frame` had when it was seen, and only moves forward."""
    sql = "UPDATE frames SET read = max(read, ?) WHERE id = ?"
    await change.write(Frame, sql, frame.news, frame.id)


async def set_child_result(change: Transaction, parent: Frame, result: ChildResult) -> None:
    await change.update(parent, child_result=result)


async def get(store: Store, frame_id: str) -> Frame | None:
    """A frame, open or closed."""
    if frame := store.state.frames.get(frame_id):
        return frame
    return next(iter(await store.select(Frame, "id = ?", frame_id)), None)


async def names_like(store: Store, name: str) -> set[str]:
    sql = "SELECT name FROM frames WHERE name >= ?1 AND name < ?1 || '.'"  # '.' follows '-'
    return {row["name"] for row in await store.rows(sql, name)}


async def matching(store: Store, reference: str) -> list[Frame]:
    """The frame with this name, or else the first few whose ids begin so."""
    return await store.select(Frame, "name = ?", reference) or await store.select(
        Frame, "id >= ?1 AND id < ?1 || '~'", reference, order="id LIMIT 5"
    )


async def closed(store: Store, project: str | None) -> list[Frame]:
    return await store.select(Frame, "state = 'closed' AND project = coalesce(?, project)", project)


async def last_closed(store: Store, project: str | None, limit: int, offset: int) -> list[Frame]:
    where = "closed_at IS NOT NULL AND project = coalesce(?, project)"
    order = "closed_at DESC LIMIT ? OFFSET ?"
    return await store.select(Frame, where, project, limit, offset, order=order)


async def earlier_sessions(store: Store, frame: Frame) -> list[str]:
    sql = "SELECT uuid FROM earlier_sessions WHERE frame = ? ORDER BY rowid"
    return [row["uuid"] for row in await store.rows(sql, frame.id)]
