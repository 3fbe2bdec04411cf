"""Hands a frame what waits for it."""

from msgspec import Struct

from switchboard.errors import Blocked
from switchboard.model.frames import Frame, FrameOutcome
from switchboard.model.payloads import Payload, PayloadKind
from switchboard.model.transitions import Step, TransitionState
from switchboard.store import frames, payloads, transitions
from switchboard.workflow import close, focus, foreground, notes
from switchboard.workflow.host import Host

_INSTRUCTIONS = {
    PayloadKind.BRIEF: (
        "This is your brief, from {sender}. Work on it with the user. When its outcome is reached,"
        " call task_complete_return."
    ),
    PayloadKind.HANDOFF: (
        "The task {sender} is complete, and this is its handoff. Tell the user briefly what came"
        " of it, and carry on with the next action."
    ),
    PayloadKind.PROMPT: "This is the user's next prompt. Act on it as if they had typed it.",
    PayloadKind.REPORT: "Your background task {sender} reports this. Take it into account.",
    PayloadKind.NOTE: "This is a note from Switchboard. Take it into account.",
}
_IN_BACKGROUND = (
    "This is your brief, from {sender}. You work in the background, with nobody watching. Tell"
    " your parent how you got on with task_report, or with task_complete_return once it is done."
)
_AGAIN = PayloadKind.BRIEF, PayloadKind.HANDOFF


class Claim(Struct, frozen=True):
    payload: Payload | None
    sender: str | None = None
    instructions: str = "Nothing is waiting. Carry on as you were."
    repeated: bool = False


async def claim(host: Host, frame: Frame, *, by_agent: bool) -> Claim:
    """The caller holds the lock, and has just observed the frame."""
    launch = host.state.launches.get(frame.id)
    turn = launch.turn if launch and by_agent else ""
    last = await payloads.last_claimed(host.store, frame.id)
    under_way = host.state.turn_under_way(frame.id)
    if last and turn and last.claimed_in == turn and not under_way:
        return await worded(host, frame, last, repeated=True)
    if not (payload := _next(host, frame, by_agent)):
        again = last and last.kind in _AGAIN
        return await worded(host, frame, last, repeated=True) if last and again else Claim(None)
    if payload.kind is PayloadKind.BRIEF and (holder := await focus.obstacle_now(host, frame)):
        raise Blocked(
            "checkout_busy",
            f"The brief is withheld: {holder.name} {foreground.doing(host, holder)} here.",
            "Do nothing yet. It is offered again with the next prompt.",
        )
    await take(host, frame, payload, turn)
    return await worded(host, frame, payload, repeated=False)


def _next(host: Host, frame: Frame, by_agent: bool) -> Payload | None:
    if turn := host.state.turn_under_way(frame.id):
        return host.state.payloads[turn.payload]
    for payload in host.state.waiting(frame.id):
        own_turn = payload.kind is PayloadKind.PROMPT and host.state.is_pending(payload)
        if not (own_turn and by_agent):
            return payload
    return None


async def take(host: Host, frame: Frame, payload: Payload, turn: str) -> None:
    move = host.state.transitions.get(payload.transition or "")
    child = host.state.frames.get(payload.sender or "")
    async with host.store.transaction() as change:
        await payloads.claim(change, payload, turn)
        await notes.delivered(change, frame, payload)
        if payload.kind is PayloadKind.BRIEF:
            await foreground.take(host, change, frame)
        if payload.kind is PayloadKind.HANDOFF and child:
            await close.close(host, change, child, FrameOutcome.COMPLETED)
        if move and move.state is TransitionState.PRESENTED:
            move = await transitions.step(change, move, Step.OFFER)
        if move and move.state is TransitionState.AWAITING_CLAIM:
            move = await transitions.step(change, move, Step.CLAIM)
            if payload.kind is PayloadKind.BRIEF or not turn:  # else the turn's end settles it
                await transitions.step(change, move, Step.SETTLE)


async def worded(host: Host, frame: Frame, payload: Payload, *, repeated: bool) -> Claim:
    sender = await frames.get(host.store, payload.sender or "")
    name = sender.name if sender else None
    unwatched = payload.kind is PayloadKind.BRIEF and frame.background
    words = (_IN_BACKGROUND if unwatched else _INSTRUCTIONS[payload.kind]).format(sender=name)
    if payload.kind is PayloadKind.BRIEF and frame.read_only:
        words += " This checkout is read-only for you."
    if payload.kind is PayloadKind.BRIEF and frame.branch:
        words += f" You have a git worktree of your own, on {frame.branch}. Commit your work there."
    if sender and sender.branch and payload.kind in (PayloadKind.HANDOFF, PayloadKind.REPORT):
        words += (
            f" Its work is on the branch {sender.branch}, in {sender.checkout}."
            f" `swbctl frame merge --frame {sender.id[:8]}` merges it."
        )
    return Claim(
        payload, name, f"You have claimed this before. {words}" if repeated else words, repeated
    )
