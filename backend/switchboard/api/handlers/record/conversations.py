"""Forks, adopts and archives conversations."""

from switchboard.api import describe
from switchboard.api.handling import creates, handles
from switchboard.api.requests.record import (
    FrameAdopt,
    FrameArchive,
    FrameFork,
    FrameResumable,
    FrameUnarchive,
    SessionInfo,
    SessionList,
)
from switchboard.api.wire import FrameDetail, FrameInfo
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.store import archive
from switchboard.text import one_line
from switchboard.workflow import adopt, fork, lookup, start
from switchboard.workflow.host import Host, operation


@creates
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
    project = request.project and (await lookup.project(host, caller, request.project)).id
    stopped = [
        frame
        for frame in host.state.frames.values()
        if frame.id not in host.state.launches and (project or frame.project) == frame.project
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
