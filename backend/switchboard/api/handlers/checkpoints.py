"""Answers requests about checkpoints, suspending and resuming."""

from switchboard.api import describe
from switchboard.api.handling import creates, handles
from switchboard.api.requests.checkouts import (
    CheckpointCreate,
    CheckpointInfo,
    CheckpointList,
    CheckpointRestore,
    CheckpointVerify,
    FrameResume,
    FrameResumeAll,
    FrameSuspend,
    RestoreInfo,
)
from switchboard.api.wire import FrameDetail
from switchboard.errors import SwitchboardError
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.worktrees import Checkpoint
from switchboard.store import checkpoints as stored
from switchboard.workflow import checkpoints, ending, lookup, restore, start, suspend, worktrees
from switchboard.workflow.host import Host


@creates
async def create(host: Host, caller: Caller, request: CheckpointCreate) -> CheckpointInfo:
    frame = await lookup.open_frame(host, caller, request.frame)
    return _described(await checkpoints.take(host, await worktrees.git_of(host, caller), frame))


@handles
async def listing(host: Host, caller: Caller, request: CheckpointList) -> list[CheckpointInfo]:
    frame = await lookup.frame(host, caller, request.frame)
    return list(map(_described, await stored.of_frame(host.store, frame.id)))


@handles
async def verify(host: Host, caller: Caller, request: CheckpointVerify) -> CheckpointInfo:
    frame = await lookup.frame(host, caller, request.frame)
    git = await worktrees.git_of(host, caller)
    return _described(await checkpoints.verify(host, git, frame, request.checkpoint))


@handles
async def put_back(host: Host, caller: Caller, request: CheckpointRestore) -> RestoreInfo:
    frame = await lookup.frame(host, caller, request.frame)
    git = await worktrees.git_of(host, caller)
    to = None if request.to is None else lookup.path_of(caller, request.to)
    running = [] if to else restore.working_in(host, frame.checkout)
    checkpoint, told = await restore.restore(host, git, frame, request.checkpoint, to)
    for stopped in [each for each in running if each.id not in host.state.launches]:
        try:
            told += await suspend.resume(host, caller, git, stopped)
        except SwitchboardError as error:
            told.append(f"{stopped.name} stays stopped. {error}")
    return RestoreInfo(
        frame=frame.id,
        checkpoint=checkpoint.id,
        checkout=to or frame.checkout,
        warning=" ".join(told) or None,
    )


@handles
async def put_away(host: Host, caller: Caller, request: FrameSuspend) -> FrameDetail:
    frame = await lookup.open_frame(host, caller, request.frame)
    await suspend.suspend(host, await worktrees.git_of(host, caller), frame)
    return await describe.detail(host, lookup.still_open(host, frame))


@handles
async def resume(host: Host, caller: Caller, request: FrameResume) -> FrameDetail:
    frame = await lookup.open_frame(host, caller, request.frame)
    git = await worktrees.git_of(host, caller)
    told = await suspend.resume(host, caller, git, frame, drop_queue=request.drop_queue)
    await start.came_up(host, frame)
    return await describe.detail(host, lookup.still_open(host, frame), " ".join(told) or None)


@handles
async def resume_all(host: Host, caller: Caller, request: FrameResumeAll) -> list[FrameDetail]:
    await ending.all_stopped(host)
    frames = [each for each in host.state.tree() if each.suspended or each.cut_off]
    git = await worktrees.git_of(host, caller)
    outcomes = await suspend.resume_all(host, caller, git, frames, drop_queue=request.drop_queue)
    return [await _resumed(host, frame, outcomes[frame.id]) for frame in frames]


async def _resumed(host: Host, frame: Frame, outcome: list[str] | SwitchboardError) -> FrameDetail:
    try:
        if isinstance(outcome, list):
            await start.came_up(host, frame)
    except SwitchboardError as error:
        outcome = error
    warning = " ".join(outcome) if isinstance(outcome, list) else str(outcome)
    return await describe.detail(host, host.state.frames.get(frame.id, frame), warning or None)


def _described(checkpoint: Checkpoint) -> CheckpointInfo:
    return CheckpointInfo(
        id=checkpoint.id,
        frame=checkpoint.frame,
        created_at=checkpoint.created_at,
        verified=checkpoint.verified,
        commit=checkpoint.head,
        files=checkpoint.files,
        size=checkpoint.size,
        session=checkpoint.session.uuid if checkpoint.session else None,
        queued=len(checkpoint.queue),
    )
