"""A frame's status, and the words beside it."""

from switchboard.model.activity import Pulse, TurnOutcome
from switchboard.model.frames import Badge, Frame
from switchboard.model.payloads import SENTENCE, PayloadKind, TurnState
from switchboard.model.transitions import Hold, TransitionKind
from switchboard.text import one_line
from switchboard.workflow import foreground
from switchboard.workflow.host import Host

_MOVES = {
    TransitionKind.PUSH: "hand over to",
    TransitionKind.RETURN: "return to",
    TransitionKind.BACK: "go back to",
}
_HOLDS = {
    Hold.INTERRUPTED: "The turn was cut short before it could {move}. Continue, or cancel",
    Hold.REVIEW: "Finished. Continue to {move}",
}
_ENDS = {TurnOutcome.INTERRUPTED: "Interrupted", TurnOutcome.FAILED: "The last turn failed"}


def badge(host: Host, frame: Frame) -> Badge:
    launch = host.state.launches.get(frame.id)
    if not launch:
        return Badge.STOPPED
    pulse = launch.activity.pulse
    if pulse in (Pulse.DIALOG, Pulse.WAITING):
        return Badge.NEEDS_INPUT
    if pulse is Pulse.UNKNOWN:
        return Badge.STALE
    if pulse is Pulse.STARTING or foreground.mid_turn(host, frame):
        return Badge.WORKING
    wait, prepared = host.waits.get(frame.id), host.state.prepared(frame.id)
    held = (wait and wait.on_person) or (prepared and prepared.hold)
    return Badge.NEEDS_INPUT if held else Badge.READY


def line(host: Host, frame: Frame) -> str:
    """What it is doing or asking, or else what it last said."""
    launch = host.state.launches.get(frame.id)
    if not launch:
        return one_line((frame.last_words or "").partition("\n")[0])
    now = launch.activity
    match now.pulse:
        case Pulse.STARTING:
            return "Starting"
        case Pulse.UNKNOWN:
            return "Running, but it does not say what it is doing"
        case Pulse.DIALOG | Pulse.WAITING:
            return now.question or now.detail or "Waiting for an answer"
    if not now.idle:
        return "Claiming what waits for it" if now.doing == SENTENCE else now.doing or now.detail
    return (now.outcome and _ENDS.get(now.outcome)) or one_line(now.answer)


def notice(host: Host, frame: Frame) -> str:
    """What a move from this frame, or a delivery to it, is waiting for."""
    prepared = host.state.prepared(frame.id)
    if prepared and (target := host.state.frames.get(prepared.target)):
        move = f"{_MOVES[prepared.kind]} {one_line(target.title, 60)}"
        if prepared.hold:
            return _HOLDS[prepared.hold].format(move=move)
        wait = host.waits.get(frame.id)
        return f"Will {move}: {wait.reason}" if wait else f"Will {move} when this turn ends"
    if not (waiting := host.state.waiting(frame.id)):
        return ""
    count = len(waiting)
    what = f"A {waiting[0].kind}" if count == 1 else f"{count} messages"
    if count > 1 and all(payload.kind is PayloadKind.PROMPT for payload in waiting):
        what = f"{count} prompts"
    return f"{what} {'waits' if count == 1 else 'wait'}: {why_undelivered(host, frame)}"


def why_undelivered(host: Host, frame: Frame) -> str:
    turn, launch = host.state.next_turn(frame.id), host.state.launches.get(frame.id)
    if not launch:
        return "the agent is not running"
    if not launch.capability:
        return "run `swbctl task claim` here"
    if turn and turn.under_way:
        return "the agent has been asked to claim it"
    if not turn or turn.state is TurnState.UNCERTAIN:
        return "it goes with your next prompt"
    wait = host.waits.get(frame.id)
    return wait.reason if wait else "the agent is busy"
