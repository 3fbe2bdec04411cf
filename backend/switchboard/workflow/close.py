"""Closes a task: dismissed by a person, or completed by its parent's claim."""

from switchboard.errors import SwitchboardError
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame, FrameOutcome
from switchboard.model.transitions import NEXT, Step, TransitionState
from switchboard.store import contexts, frames, payloads, recoveries, transitions, views
from switchboard.store.database import Transaction
from switchboard.workflow import back, focus, foreground, observe, preparing, scenes
from switchboard.workflow.host import Host


async def dismiss(
    host: Host, caller: Caller, child: Frame, *, confirm: bool, recursive: bool
) -> list[Frame]:
    """Returns what it closed, deepest first. The caller holds the lock."""
    preparing.parent_of(host, child)
    if not recursive:
        preparing.check_no_children(host, child, "Close them first, or add --recursive.")
    family = host.state.family(child)
    for frame in [] if confirm else family:
        await observe.refresh(host, frame.id)
        back.check_not_mid_turn(host, frame, caller)
        if foreground.unconfirmed(host, frame):
            raise foreground.blocked(host, frame)
    family.sort(key=lambda frame: -frame.depth)
    for frame in family:
        await _show_parent(host, frame, family)
    for frame in family:
        async with host.store.transaction() as change:
            await close(host, change, host.state.frames[frame.id], FrameOutcome.DISMISSED)
    return family


async def _show_parent(host: Host, child: Frame, family: list[Frame]) -> None:
    if not (view := host.state.showing(child.id)):
        return
    async with host.store.transaction() as change:
        await focus.leave(host, change, child, *family)
    try:
        if host.tmux.connected:
            await scenes.arrange(host, view.id)
    except SwitchboardError:
        async with host.store.transaction() as change:
            await views.show(change, host.state.views[view.id], child.id)
        raise


async def close(host: Host, change: Transaction, frame: Frame, outcome: FrameOutcome) -> None:
    """Its agent is stopped at the next settling, once its last screen is stored."""
    state = host.state
    await focus.leave(host, change, frame)
    await contexts.vacate(change, frame)
    await frames.close(change, frame, outcome)
    dismissed = outcome is FrameOutcome.DISMISSED
    for payload in list(state.payloads.values()):
        if payload.frame == frame.id or (
            dismissed and payload.transition and payload.sender == frame.id
        ):
            await payloads.withdraw(change, payload)
    for move in list(state.transitions.values()):
        unmade = move.state is TransitionState.PREPARED
        moot = move.target == frame.id or (move.source == frame.id and (dismissed or unmade))
        if moot and (move.state, Step.SUPERSEDE) in NEXT:
            await transitions.step(change, move, Step.SUPERSEDE)
    for recovery in list(state.recoveries.values()):
        if recovery.frame == frame.id:
            await recoveries.resolve(change, recovery)
    host.closed.append(frame.id)
