"""Brings a frame's log up to date with its transcripts, one page to a transaction.

A control turn shows in a transcript as the fixed sentence and a tool call. In the log, the payload
that it carried stands in their place.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable

from msgspec.structs import replace

from switchboard.model.frames import Frame, Session, Usage
from switchboard.model.items import Item, ItemKind
from switchboard.model.payloads import SENTENCE, Payload
from switchboard.providers.transcripts import transcripts_of
from switchboard.providers.transcripts.base import Page
from switchboard.store import frames, logs, sources
from switchboard.store.database import Store
from switchboard.store.logs import Log
from switchboard.store.sources import Source, SourceState

FLUSH_SECONDS = 1.0  # by when a provider has written down what it did


async def ingest(
    store: Store, frame_id: str, usage_changed: Callable[[], None] = lambda: None
) -> AsyncGenerator[bool, None]:
    """Yields after each commit, saying whether more is known to wait. Raises `Stale` in a race."""
    if not (frame := await frames.get(store, frame_id)):
        return
    log = await logs.frontier(store, frame.id)
    usage = frame.usage
    known = await sources.of_frame(store, frame.id)
    for source in known:
        more = True
        while more:
            page = await asyncio.to_thread(_read, frame, source)
            more, said = page.more, [item for item in page.items if not _is_control(item)]
            current = source.uuid == known[-1].uuid
            state = SourceState.READ if current else SourceState.LEFT
            reached = replace(
                source,
                cursor=page.cursor,
                copied_until=await _copied_until(store, log, source, page, said),
                state=SourceState.BEHIND if more else state,
            )
            if reached == source:
                break
            since = reached.copied_until or 0.0
            said = [item for item in said if item.at > since]
            items, moved = _merged(log, source, said, await _claimed(store, log))
            moved = replace(
                moved, tokens=log.tokens + sum(m.tokens for m in page.meters if m.at > since)
            )
            if page.meters:
                usage = Usage(moved.tokens, page.meters[-1].context, page.meters[-1].window)
            batch = logs.batch(log, items)
            async with store.transaction(durable=False) as change:
                await sources.advance(change, source, reached)
                log = await logs.append(change, frame, batch, moved)
                if counted := usage != frame.usage and not more:
                    await logs.set_usage(change, frame, usage)
            if counted:
                usage_changed()
            source = reached
            yield more
    # No answer has followed these yet, or none ever will.
    settled = time.time() - (FLUSH_SECONDS if known and frame.id in store.state.launches else 0)
    if late := [each for each in await _claimed(store, log) if each.at <= settled]:
        async with store.transaction(durable=False) as change:
            moved = replace(log, claimed_at=late[-1].at)
            await logs.append(change, frame, logs.batch(log, late), moved)
        yield False


def _read(frame: Frame, source: Source) -> Page:
    transcripts = transcripts_of(source.kind or (frame.recipe.kind if frame.recipe else ""))
    try:
        if transcripts:
            return transcripts.read(Session(source.uuid, source.transcript, True), source.cursor)
    except OSError:  # not written yet, or cleared away by its provider
        pass
    return Page(source.cursor)


def _is_control(item: Item) -> bool:
    if item.kind is ItemKind.TOOL:
        return item.text == "transition_claim"
    return item.kind is ItemKind.PROMPT and item.text.strip() == SENTENCE


async def _copied_until(
    store: Store, log: Log, source: Source, page: Page, said: list[Item]
) -> float | None:
    """A fork, or a file written anew, begins with items that the log has already."""
    if source.copied_until is not None and not page.rewound:
        return source.copied_until
    if not said:
        return None
    copied = said[0].at <= log.heard_at and await logs.has(store, log, said[0])
    return log.heard_at if copied else 0.0


async def _claimed(store: Store, log: Log) -> list[Item]:
    where, values = "frame = ? AND claimed_at > ?", (log.frame, log.claimed_at)
    return [
        Item(ItemKind(each.kind), "\n\n".join(filter(None, (each.text, each.note))), at)
        for each in await store.select(Payload, where, *values, order="claimed_at")
        if (at := each.claimed_at)
    ]


def _merged(
    log: Log, source: Source, said: list[Item], claimed: list[Item]
) -> tuple[list[Item], Log]:
    if not said:
        return [], log
    items, waiting, claimed_at = [], deque(claimed), log.claimed_at
    if log.session not in (None, source.uuid):
        note = f"Another conversation: {source.uuid}."
        items.append(Item(ItemKind.NOTE, note, said[0].at))
    for item in said:
        while waiting and waiting[0].at < item.at + 0.001:  # transcripts count milliseconds
            claimed_at = waiting[0].at
            items.append(waiting.popleft())
        items.append(item)
    heard_at = max(log.heard_at, *(item.at for item in said))
    return items, replace(log, session=source.uuid, heard_at=heard_at, claimed_at=claimed_at)
