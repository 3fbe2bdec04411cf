"""Starts, reopens and stops a frame's agent at a person's request."""

from switchboard.errors import BadInput, Blocked, SwitchboardError
from switchboard.model.activity import Pulse
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.recoveries import Cause
from switchboard.store import recoveries
from switchboard.workflow import (
    ending,
    enter,
    environment,
    health,
    launching,
    lookup,
    orders,
    preparing,
)
from switchboard.workflow.host import Host, Order, operation

_START_PATIENCE = 8.0
_QUIET_START = 0.15  # a program with no hooks counts as started if it lasts this long


async def start(
    host: Host, caller: Caller, frame: Frame, provider: str | None = None, *, fresh: bool = False
) -> None:
    """Show the frame and run its agent, unless that is running. Called outside the lock."""
    await ending.stopped(host, frame.id)
    running = frame.id in host.state.launches
    order = None if running else await _order(host, caller, frame, provider, fresh)
    async with operation(host):
        frame = lookup.still_open(host, frame)
        if frame.id not in host.state.launches:
            preparing.check_made(host, frame)
            health.check_present(host, frame)  # before the view moves
        elif fresh or provider not in (None, frame.profile):
            message = f"{frame.name} is running {frame.profile}."
            raise Blocked("running", message, "Stop it first, with `swbctl frame stop`.")
        await enter.enter(host, caller, frame, None, go=False)
        if order and frame.id not in host.state.launches:
            await run(host, host.state.frames[frame.id], order, fresh=fresh)


async def resume(host: Host, caller: Caller, frame: Frame) -> None:
    """Run the frame's agent where it is, moving no view. Called outside the lock."""
    await ending.stopped(host, frame.id)
    if frame.id in host.state.launches:
        return
    order = await orders.again(host, frame, await environment.of_caller(host, caller))
    async with operation(host):
        if frame.id not in host.state.launches:
            preparing.check_made(host, frame)
            await run(host, lookup.still_open(host, frame), order)


async def run(host: Host, frame: Frame, order: Order, *, fresh: bool = False) -> None:
    """Launch, and leave a recovery if the conversation is lost. The caller holds the lock."""
    try:
        await launching.launch(host, frame, order, fresh=fresh)
    except Blocked as error:
        if error.code == "cannot_resume":
            async with host.store.transaction() as change:
                await recoveries.add(
                    change, Cause.CANNOT_RESUME, frame.id, frame.id, error.message, error.remedy
                )
        raise


async def came_up(host: Host, frame: Frame) -> None:
    """Wait until the agent is up or asks something. If it ends instead, raise its last words."""

    def ended() -> bool:
        return frame.id not in host.state.launches

    def decided() -> bool:
        return ended() or host.state.launches[frame.id].activity.pulse is not Pulse.STARTING

    await host.until(decided, _START_PATIENCE)
    if not ended() and not host.state.launches[frame.id].capability:
        await host.until(ended, _QUIET_START)
    if ended() and (words := lookup.still_open(host, frame).last_words):
        raise SwitchboardError("agent_exited", words, "Put that right, and start the frame again.")


async def stop(host: Host, frame: Frame) -> None:
    """Called outside the lock."""
    async with operation(host):
        await ending.stop(host, frame.id)
    await ending.stopped(host, frame.id)


async def _order(
    host: Host, caller: Caller, frame: Frame, provider: str | None, fresh: bool
) -> Order:
    variables = await environment.of_caller(host, caller)
    orders.look_for_providers(host, variables)
    name = orders.profile_name(host, frame.project, frame) if provider is None else provider
    if provider is not None:
        orders.profile(host, provider)
    if not fresh and frame.session and frame.session.used:
        if name != frame.profile:
            raise BadInput(
                "other_provider",
                f"{frame.name} has a conversation with {frame.profile}.",
                "To begin a new one, run "
                f"`swbctl frame start --frame {frame.name} --provider {name} --fresh`.",
            )
        return await orders.again(host, frame, variables)
    if not fresh and frame.fork_of:
        return await orders.again(host, frame, variables)
    return await orders.anew(host, name, variables)
