"""Logs, search, forks, adoption and the archive."""

from switchboard.api import describe
from switchboard.api.handling import handles
from switchboard.api.requests.record import (
    FrameAdopt,
    FrameArchive,
    FrameFork,
    FrameLog,
    FrameResumable,
    FrameUnarchive,
    Hit,
    LogItem,
    Search,
    SessionInfo,
    SessionList,
)
from switchboard.api.wire import FrameDetail, FrameInfo
from switchboard.errors import BadInput
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.store import archive, logs
from switchboard.text import one_line
from switchboard.workflow import adopt, fork, lookup, projection, search, start
from switchboard.workflow.host import Host, operation

_MOST_HITS = 1000


@handles
async def frame_log(host: Host, caller: Caller, request: FrameLog) -> list[LogItem]:
    frame = await lookup.frame(host, caller, request.frame)
    after = _count(request.after, "after")
    before = logs.END if request.before is None else _count(request.before, "before")
    if request.limit is not None:
        before = min(before, after + _count(request.limit, "limit") + 1)
    log = await logs.frontier(host.store, frame.id)
    if before > log.ordinal + 1:
        log = await projection.up_to_date(host, frame.id)
    if request.last is not None and request.limit is None:
        after = max(after, min(before - 1, log.ordinal) - _count(request.last, "last"))
    return [
        LogItem(ordinal=ordinal, kind=item.kind, text=item.text, at=item.at)
        for ordinal, item in await logs.between(host.store, log, after, before)
    ]


@handles
async def search_all(host: Host, caller: Caller, request: Search) -> list[Hit]:
    project = await _only(host, caller, request.project)
    limit = _count(request.limit, "limit", _MOST_HITS)
    return [
        Hit(
            frame=found.frame.id,
            kind=found.match.kind,
            snippet=found.snippet,
            name=found.frame.name,
            title=found.frame.title,
            project=found.frame.project,
            state=found.frame.state,
            ordinal=found.match.ordinal,
            at=found.match.at,
        )
        for found in await search.find(host, request.text, project, limit)
    ]


@handles
async def frame_fork(host: Host, caller: Caller, request: FrameFork) -> FrameDetail:
    source = await lookup.frame(host, caller, request.frame)
    child, warning = await fork.fork(
        host, caller, source, request.title, worktree=request.worktree, here=request.here
    )
    return await _once_up(host, child, warning)


@handles
async def session_list(host: Host, caller: Caller, request: SessionList) -> list[SessionInfo]:
    project = await lookup.project(host, caller, request.project)
    return [
        SessionInfo(
            session=stray.conversation.uuid,
            provider=stray.profile,
            title=one_line(stray.conversation.title),
            folder=stray.conversation.folder,
            updated_at=stray.conversation.updated_at,
        )
        for stray in await adopt.strays(host, caller, project)
    ]


@handles
async def frame_adopt(host: Host, caller: Caller, request: FrameAdopt) -> FrameDetail:
    project = await lookup.project(host, caller, request.project)
    child, warning = await adopt.adopt(
        *(host, caller, project, request.session, request.title, request.provider),
        worktree=request.worktree,
        here=request.here,
    )
    return await _once_up(host, child, warning)


@handles
async def frame_resumable(host: Host, caller: Caller, request: FrameResumable) -> list[FrameInfo]:
    project = await _only(host, caller, request.project)
    stopped = [
        frame
        for frame in host.state.frames.values()
        if frame.id not in host.state.launches and project in (None, frame.project)
        if frame.fork_of or (frame.session and frame.session.used)
        if request.archived or not frame.archived
    ]
    stopped.sort(key=lambda frame: -(frame.focused_at or frame.created_at))
    return [describe.frame(host, frame) for frame in stopped]


@handles
async def frame_archive(host: Host, caller: Caller, request: FrameArchive) -> FrameDetail:
    return await _archive(host, caller, request.frame, archived=True)


@handles
async def frame_unarchive(host: Host, caller: Caller, request: FrameUnarchive) -> FrameDetail:
    return await _archive(host, caller, request.frame, archived=False)


async def _archive(host: Host, caller: Caller, name: str | None, *, archived: bool) -> FrameDetail:
    frame = await lookup.frame(host, caller, name)
    async with operation(host), host.store.transaction() as change:
        frame = await archive.set_archived(change, frame, archived)
    return await describe.detail(host, frame)


async def _once_up(host: Host, child: Frame, warning: str | None) -> FrameDetail:
    await start.came_up(host, child)
    return await describe.detail(host, lookup.still_open(host, child), warning)


async def _only(host: Host, caller: Caller, project: str | None) -> str | None:
    return None if project is None else (await lookup.project(host, caller, project)).id


def _count(value: int, name: str, most: int = logs.END) -> int:
    if not 0 <= value <= most:
        message = f"`{name}` cannot be {'negative' if value < 0 else f'over {most}'}."
        raise BadInput("bad_number", message, f"Give a number from 0 to {most}.")
    return value
