"""Waits until a frame has nothing left to do."""

from switchboard.errors import TimedOut
from switchboard.model.frames import Badge, Frame
from switchboard.model.payloads import TurnState
from switchboard.workflow import badges, observe
from switchboard.workflow.host import Host, operation


async def wait(host: Host, frame: Frame, seconds: float | None) -> str | None:
    """Returns why it came back early, if it did. Called outside the lock."""
    async with operation(host):
        await observe.refresh(host, frame.id)
    if not await host.until(lambda: not occupied(host, frame.id), seconds):
        raise TimedOut(
            "timed_out",
            f"{frame.name} is still at work after {seconds:g} seconds.",
            "Wait again, or give a longer --timeout.",
        )
    now = host.state.frames.get(frame.id)
    return _unfinished(host, now) if now else None


def _unfinished(host: Host, frame: Frame) -> str | None:
    notice = badges.notice(host, frame)
    match badges.badge(host, frame):
        case Badge.NEEDS_INPUT:
            asking = not host.state.launches[frame.id].activity.idle
            return f"It needs input: {badges.line(host, frame) if asking else notice}"
        case Badge.STALE:
            return badges.line(host, frame)
    return notice or None


def occupied(host: Host, frame_id: str) -> bool:
    """It is at work, or will be with no one's help."""
    if not (frame := host.state.frames.get(frame_id)):
        return False
    badge, turn = badges.badge(host, frame), host.state.next_turn(frame_id)
    coming = turn is not None and turn.state is TurnState.PENDING
    unmade = (push := host.state.push_making(frame_id)) is not None and not push.hold
    return badge is Badge.WORKING or (badge is Badge.READY and coming) or unmade
