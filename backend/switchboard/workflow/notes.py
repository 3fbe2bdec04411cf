"""What a resumed agent is told about the time that it was stopped."""

from uuid import uuid4

from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Frame, FrameState
from switchboard.model.payloads import Payload, PayloadKind
from switchboard.store import checkpoints, launches, payloads
from switchboard.store.database import Transaction
from switchboard.workflow import prompts
from switchboard.workflow.host import Host

_STOPPED_CHILDREN = "stopped children"
_HEADING = "You were suspended, and these tasks of yours were stopped with you:"
_CARRY_ON = (
    "You were stopped in the middle of a turn, and have been resumed. Commands that you had"
    " running have ended. Carry on with your task from where it stands."
)


async def offer_all(host: Host) -> None:
    """A stage of settling: the note is owed however the frame was started again."""
    for frame in [each for each in host.state.frames.values() if each.stopped_children]:
        launch = host.state.launches.get(frame.id)
        if launch and not launch.stopping and not frame.suspended:
            await offer(host, frame)


async def offer(host: Host, parent: Frame) -> None:
    if not parent.stopped_children or _undelivered(host, parent):
        return
    frames = {each.name: each for each in host.state.frames.values()}
    lines = [_entry(name) + _fate(host, frames.get(name)) for name in parent.stopped_children]
    async with host.store.transaction() as change:
        await prompts.enqueue(
            *(host, change, parent, PayloadKind.NOTE, _HEADING + "".join(lines)),
            occasion=f"{_STOPPED_CHILDREN} {uuid4()}",
        )


def _entry(name: str) -> str:
    return f"\n- {name}: "


def _fate(host: Host, child: Frame | None) -> str:
    if not child:
        return "closed since."
    if child.id in host.state.launches:
        return "resumed, and its reports will come as usual."
    return "still stopped. `swbctl frame resume` brings it back."


async def delivered(change: Transaction, parent: Frame, payload: Payload) -> None:
    """Names that were added after the note was written go in the next."""
    if _is_about_children(payload):
        named = [name for name in parent.stopped_children if _entry(name) in payload.text]
        await checkpoints.clear_stopped_children(change, parent, named)


async def withdraw(host: Host, change: Transaction, parent: Frame) -> None:
    """A note that was never read is written anew at the next resume."""
    for payload in _undelivered(host, parent):
        await payloads.withdraw(change, payload)


def _undelivered(host: Host, parent: Frame) -> list[Payload]:
    return list(filter(_is_about_children, host.state.waiting(parent.id)))


def _is_about_children(payload: Payload) -> bool:
    return (payload.occasion or "").startswith(_STOPPED_CHILDREN)


async def urge_on(host: Host, frame: Frame) -> None:
    """Nobody watches a background task, so one that was cut short is told to carry on."""
    last = await launches.latest(host.store, frame.id)
    if not last or not frame.background or frame.state is not FrameState.OPEN:
        return
    cut_short = last.activity.doing and last.activity.outcome is not TurnOutcome.COMPLETED
    owed = {PayloadKind.BRIEF, PayloadKind.NOTE} & {p.kind for p in host.state.waiting(frame.id)}
    if cut_short and not owed and frame.session and frame.session.used:
        async with host.store.transaction() as change:
            await prompts.enqueue(host, change, frame, PayloadKind.NOTE, _CARRY_ON)
