"""What background children tell their parent, and the parent's wait for it."""

import asyncio

from switchboard import limits
from switchboard.errors import Blocked
from switchboard.model.frames import Frame
from switchboard.model.payloads import Payload, PayloadKind
from switchboard.store import payloads
from switchboard.workflow import claim, lookup, observe, preparing, prompts, waiting
from switchboard.workflow.host import Host, operation

_TOLD = PayloadKind.REPORT, PayloadKind.HANDOFF


async def report(host: Host, child: Frame, summary: str) -> bool:
    """False if this turn has had its report, which stands. The caller holds the lock."""
    limits.text(summary, "summary")
    parent = preparing.parent_of(host, child)
    if not child.background:
        message = f"{child.name} is not a background task."
        raise Blocked("not_background", message, "Complete it instead, when it is done.")
    launch = host.state.launches.get(child.id)
    turn = f"report {launch.turn}" if launch and launch.activity.turn else None
    if turn and await payloads.of_occasion(host.store, turn):
        return False
    async with host.store.transaction() as change:
        await prompts.enqueue(
            host, change, parent, PayloadKind.REPORT, summary, sender=child.id, occasion=turn
        )
    return True


async def wait(host: Host, parent: Frame, seconds: float) -> list[claim.Claim]:
    """Until there is a report, or no child is left working. Called outside the lock."""

    began, launch = _turn_of(host, parent), host.state.launches.get(parent.id)
    call = "".join(launch.activity.waits[-1:]) if launch else ""

    def unheard() -> bool:
        """Its turn was interrupted, or its agent has gone or has stopped waiting for the call."""
        return _turn_of(host, parent) != began or asyncio.current_task() in host.unheard

    def over() -> bool:
        children = (child for child in host.state.children(parent) if child.background)
        working = (waiting.occupied(host, child.id) for child in children)
        return bool(_told(host, parent)) or not any(working) or unheard()

    await host.until(over, seconds)
    async with operation(host):
        parent = lookup.still_open(host, parent)
        await observe.refresh(host, parent.id)
        claims = []
        for payload in () if unheard() else _told(host, parent):
            claims.append(await claim.worded(host, parent, payload, repeated=False))
            await claim.take(host, parent, payload, call)
        return claims


def _turn_of(host: Host, frame: Frame) -> object:
    launch = host.state.launches.get(frame.id)
    return launch and (launch.id, launch.stopping, launch.activity.ended_turns)


def _told(host: Host, parent: Frame) -> list[Payload]:
    return [each for each in host.state.waiting(parent.id) if each.kind in _TOLD]
