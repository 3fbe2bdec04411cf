"""Runs, dismisses and retires recoveries."""

import os
from collections.abc import Callable

from switchboard import processes
from switchboard.errors import Blocked, SwitchboardError
from switchboard.model.callers import Caller
from switchboard.model.recoveries import Cause, Recovery, RecoveryKind
from switchboard.store import payloads, recoveries
from switchboard.workflow import ending, enter, start, suspend, worktrees
from switchboard.workflow.host import Host, operation


def _stopped(host: Host, frame: str) -> bool:
    return frame in host.state.frames and frame not in host.state.launches


def _alive(subject: str) -> bool:
    pid, _, birth = subject.partition(" ")
    return processes.birth(int(pid)) == birth


# Whether a cause is still there. The others are resolved by whatever removes them.
_STILL: dict[Cause, Callable[[Host, str], object]] = {
    Cause.UNCERTAIN_TURN: lambda host, turn: any(
        each.id == turn for each in host.state.control_turns.values()
    ),
    Cause.NEVER_STARTED: _stopped,
    Cause.CANNOT_RESUME: _stopped,
    Cause.CANNOT_SHOW: lambda host, view: view in host.state.views,
    Cause.WRONG_SESSION: lambda host, launch: host.state.launch(launch),
    Cause.TOOLS_MOVED: lambda host, launch: host.state.launch(launch),
    Cause.STRAY_PROCESS: lambda host, subject: _alive(subject),
    Cause.SERVER_LOST: lambda host, _: any(each.cut_off for each in host.state.frames.values()),
    Cause.MISSING_FOLDER: lambda host, project: (
        project in host.state.projects and not os.path.isdir(host.state.projects[project].path)
    ),
}


async def retire(host: Host) -> None:
    for recovery in list(host.state.recoveries.values()):
        if (still := _STILL.get(recovery.cause)) and not still(host, recovery.subject):
            await dismiss(host, recovery)


async def dismiss(host: Host, recovery: Recovery) -> None:
    async with host.store.transaction() as change:
        await recoveries.resolve(change, recovery)


async def look_at_folders(host: Host) -> None:
    """Called outside the lock."""
    before = host.missing
    host.missing = {p.id for p in host.state.projects.values() if not os.path.isdir(p.path)}
    if host.missing == before:
        return
    async with operation(host):
        for project in [p for p in host.state.projects.values() if p.id in host.missing - before]:
            workspace = host.state.workspace(project.id)
            async with host.store.transaction() as change:
                await recoveries.add(
                    *(change, Cause.MISSING_FOLDER, project.id, workspace.id),
                    f"The folder of {project.id} is gone: {project.path}.",
                    "Put it back, or remove the project with `swbctl project remove`.",
                )


async def run(host: Host, caller: Caller, recovery: Recovery) -> None:
    """Called outside the lock."""
    frame = host.state.frames.get(recovery.frame or "")
    if recovery.kind is RecoveryKind.MANUAL:
        return None
    if recovery.cause is Cause.SERVER_LOST:
        return await resume_cut_off(host, caller)
    if recovery.cause is Cause.TOOLS_MOVED and frame:
        await _check_idle(host, recovery)
        await start.stop(host, frame)
        return await start.resume(host, caller, frame)
    async with operation(host):
        if recovery.cause is Cause.CANNOT_SHOW:
            await host.display.close(recovery.subject)
        elif recovery.cause is Cause.SYNTHESIS_FAILED:
            await _offer_again(host, recovery)
        elif frame:
            await enter.enter(host, caller, frame, None, go=bool(caller.view))
    if recovery.cause is Cause.SYNTHESIS_FAILED and frame:
        await start.resume(host, caller, frame)
    return None


async def resume_cut_off(host: Host, caller: Caller) -> None:
    """Bring back every agent that the tmux server took with it. One failure stops no other."""
    await ending.all_stopped(host)
    frames = [each for each in host.state.tree() if each.cut_off]
    outcomes = await suspend.resume_all(host, caller, await worktrees.git_of(host, caller), frames)
    if failures := [each for each in outcomes.values() if isinstance(each, SwitchboardError)]:
        message = " ".join(failure.message for failure in failures)
        raise SwitchboardError("not_all_resumed", message, failures[0].remedy)


async def _offer_again(host: Host, recovery: Recovery) -> None:
    handoff = await payloads.of_transition(host.store, recovery.subject)
    async with host.store.transaction() as change:
        await recoveries.resolve(change, recovery)
        if handoff:
            await payloads.add_turn(change, await payloads.offer(change, handoff))


async def _check_idle(host: Host, recovery: Recovery) -> None:
    launch = host.state.launch(recovery.subject)
    if launch and not launch.activity.idle:
        raise Blocked("mid_turn", "That agent is in the middle of a turn.", "Wait for it.")
