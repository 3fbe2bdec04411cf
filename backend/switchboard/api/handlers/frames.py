"""One frame and its agent."""

from switchboard import limits
from switchboard.api import describe
from switchboard.api.handling import creates, handles, waits
from switchboard.api.requests.frames import (
    FrameHistory,
    FrameList,
    FrameMove,
    FrameNew,
    FrameRename,
    FrameReopen,
    FrameResult,
    FrameShow,
    FrameStart,
    FrameStop,
    FrameWait,
)
from switchboard.api.wire import FrameDetail, FrameInfo, ResultInfo, WaitInfo
from switchboard.model.callers import Caller
from switchboard.store import frames, payloads
from switchboard.workflow import answers, children, lookup, ownership, results, start, waiting
from switchboard.workflow.host import Host, operation


@handles
async def frame_list(host: Host, caller: Caller, request: FrameList) -> list[FrameInfo]:
    project = await _project_id(host, caller, request.project)
    await host.settled()
    found = [each for each in host.state.tree() if project in (None, each.project)]
    if request.all:
        listed = {each.id for each in found}  # one may close while the others are read
        found += [
            each for each in await frames.closed(host.store, project) if each.id not in listed
        ]
    return [describe.frame(host, each) for each in found if request.all or not each.archived]


@handles
async def frame_history(host: Host, caller: Caller, request: FrameHistory) -> list[FrameInfo]:
    project = await _project_id(host, caller, request.project)
    found = await frames.last_closed(host.store, project, request.limit, request.offset)
    return [describe.frame(host, each) for each in found]


async def _project_id(host: Host, caller: Caller, reference: str | None) -> str | None:
    return None if reference is None else (await lookup.project(host, caller, reference)).id


@handles
async def frame_show(host: Host, caller: Caller, request: FrameShow) -> FrameDetail:
    await host.settled()
    return await describe.detail(host, await lookup.frame(host, caller, request.frame))


@handles
async def frame_start(host: Host, caller: Caller, request: FrameStart) -> FrameDetail:
    frame = await lookup.open_frame(host, caller, request.frame)
    await start.start(host, caller, frame, request.provider, fresh=request.fresh)
    await start.came_up(host, frame)
    return await describe.detail(host, frame)


@handles
async def frame_reopen(host: Host, caller: Caller, request: FrameReopen) -> FrameDetail:
    return await frame_start(host, caller, FrameStart(request.frame))


@handles
async def frame_stop(host: Host, caller: Caller, request: FrameStop) -> FrameDetail:
    await start.stop(host, frame := await lookup.frame(host, caller, request.frame))
    return await describe.detail(host, frame)


@creates
async def frame_new(host: Host, caller: Caller, request: FrameNew) -> FrameDetail:
    project = await lookup.project(host, caller, request.project)
    frame, warning = await children.new(
        *(host, caller, project, request.title, request.provider),
        worktree=request.worktree,
        here=request.here,
    )
    await start.came_up(host, frame)
    return await describe.detail(host, frame, warning)


@handles
async def frame_move(host: Host, caller: Caller, request: FrameMove) -> FrameDetail:
    async with operation(host):
        frame = await lookup.open_frame(host, caller, request.frame)
        await ownership.move(host, frame, await lookup.view(host, caller, request.view))
    return await describe.detail(host, frame)


@handles
async def frame_rename(host: Host, caller: Caller, request: FrameRename) -> FrameDetail:
    title = limits.title(request.title)
    async with operation(host):
        frame = await lookup.frame(host, caller, request.frame)
        async with host.store.transaction() as change:
            await frames.retitle(change, frame, title)
    return await describe.detail(host, frame)


@handles
async def frame_result(host: Host, caller: Caller, request: FrameResult) -> ResultInfo:
    async with operation(host):
        frame = await lookup.frame(host, caller, request.frame)
        result = await results.read(host, frame)
    handoff = await payloads.handoff_of(host.store, frame.id)
    return ResultInfo(
        answer=result.answer or await answers.last_answer(host, frame),
        screen=result.screen,
        summary=handoff.text if handoff else None,
        next_action=handoff.note if handoff else None,
        frame=frame.id,
        title=frame.title,
    )


@waits
async def frame_wait(host: Host, caller: Caller, request: FrameWait) -> WaitInfo:
    frame = await lookup.frame(host, caller, request.frame)
    reason = await waiting.wait(host, frame, request.timeout)
    outcome, answer = await answers.last_turn(host, frame)
    status = describe.frame(host, await frames.get(host.store, frame.id) or frame).status
    return WaitInfo(status=status, outcome=outcome, answer=answer, reason=reason)
