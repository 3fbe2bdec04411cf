"""Keeps every frame's log up to date in the background, giving way to whatever else goes on."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import cache
from weakref import WeakValueDictionary

from switchboard.model.frames import Frame
from switchboard.model.items import ItemKind
from switchboard.providers.transcripts import transcripts_of
from switchboard.store import logs, search, sources
from switchboard.store.database import Stale
from switchboard.workflow.host import Host
from switchboard.workflow.ingest import FLUSH_SECONDS, ingest

_GATHER = 0.25  # hooks come in bursts, and a push or a return follows the last of them
_FLUSH_PAUSE = 0.02
_PAGES_PER_FLUSH = 12


class _Reading:
    def __init__(self) -> None:
        self.heard: dict[str, float] = {}  # the frames being followed, and when each last stirred
        self.long: set[str] = set()  # those with many pages to go
        self.readers: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.page = asyncio.Lock()  # frames take turns, so a long transcript holds up no other
        self.pages = 0


@cache
def _reading(host: Host) -> _Reading:
    return _Reading()


def follow(host: Host, frame: Frame) -> None:
    """Take in, soon, whatever the frame's agent has written."""
    if frame.session:
        _follow(host, frame.id)


async def resume(host: Host) -> None:
    """Go on with whatever the last backend was reading, or was about to."""
    for running in host.state.launches.keys() & host.state.frames.keys():
        follow(host, host.state.frames[running])
    for frame in await sources.frames_behind(host.store):
        _follow(host, frame)


def reader(host: Host, frame: str) -> asyncio.Lock:
    """Whoever holds it is the only one to add to this frame's log."""
    return _reading(host).readers.setdefault(frame, asyncio.Lock())


async def up_to_date(host: Host, frame: str) -> logs.Log:
    """The log, with all that the agent has done so far. Called outside the lock."""
    while True:
        await asyncio.shield(_catch_up(host, frame))  # a commit must not be cancelled
        log = await logs.frontier(host.store, frame)
        if not await _ending_unwritten(host, log):
            return log
        await asyncio.sleep(_FLUSH_PAUSE)


async def freshen(host: Host) -> None:
    """Take in what was said a moment ago, without waiting for a long transcript."""
    reading = _reading(host)
    for frame in reading.heard.keys() - reading.long:
        await _catch_up(host, frame, briefly=True)


def _follow(host: Host, frame: str) -> None:
    heard = _reading(host).heard
    if frame not in heard:
        host.spawn(_until_quiet(host, frame))
    heard[frame] = time.monotonic()


async def _until_quiet(host: Host, frame: str) -> None:
    heard, pause = _reading(host).heard, _GATHER
    try:
        while True:
            await asyncio.sleep(pause)
            began, pause = time.monotonic(), FLUSH_SECONDS
            await _catch_up(host, frame)
            if began >= heard[frame] + FLUSH_SECONDS:
                return
    finally:
        del heard[frame]


async def _catch_up(host: Host, frame: str, *, briefly: bool = False) -> None:
    reading, lock = _reading(host), reader(host, frame)
    if briefly and lock.locked():
        return
    async with lock, aclosing(_pages(host, frame)) as pages:
        try:
            while (more := await _page(host, pages)) is not None and not (more and briefly):
                if more:
                    reading.long.add(frame)
                await _tidy(host)
        finally:
            reading.long.discard(frame)


async def _pages(host: Host, frame: str) -> AsyncGenerator[bool, None]:
    while True:
        with suppress(Stale):  # the frame has a new session, or has gone and so has no pages
            async for more in ingest(host.store, frame, host.publish):
                yield more
            return


async def _page(host: Host, pages: AsyncGenerator[bool, None]) -> bool | None:
    async with _reading(host).page:
        return await anext(pages, None) if await _turn(host) else None


async def _tidy(host: Host) -> None:
    reading = _reading(host)
    reading.pages += 1
    if await _turn(host):
        await search.tidy(host.store)
        if reading.long and reading.pages % _PAGES_PER_FLUSH == 0:
            await logs.flush(host.store)


async def _turn(host: Host) -> bool:
    """Let every operation that waits go first. False once the backend is leaving."""
    async with host.lock:
        return not host.leaving.is_set()


async def _ending_unwritten(host: Host, log: logs.Log) -> bool:
    """A provider says that a turn is over a moment before its transcript does."""
    launch = host.state.launches.get(log.frame)
    if not launch or not launch.activity.idle or not launch.activity.ended_turns:
        return False
    ended = max(launch.activity.pulse_since, launch.activity.heard_at)
    if abs(time.time() - ended) >= FLUSH_SECONDS or not transcripts_of(launch.kind):
        return False
    last = await logs.between(host.store, log, log.ordinal - 1, logs.END)
    prompted = launch.activity.prompted_at
    return not any(item.kind is ItemKind.OUTCOME and item.at >= prompted for _, item in last)
