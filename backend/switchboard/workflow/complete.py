"""Prepares a return: stores the child's handoff, and marks it closing."""

import time
from uuid import uuid4

from switchboard import limits
from switchboard.config.schema import ReturnPolicy
from switchboard.errors import Blocked
from switchboard.model.frames import Frame, FrameState
from switchboard.model.payloads import Payload, PayloadKind
from switchboard.model.transitions import TransitionKind
from switchboard.store import frames, payloads
from switchboard.workflow import deliver, observe, preparing
from switchboard.workflow.host import Host


async def complete(
    host: Host, child: Frame, summary: str, next_action: str, *, by_person: bool
) -> None:
    """The caller holds the lock."""
    limits.text(summary, "summary")
    limits.text(next_action, "next action", optional=True)
    parent = preparing.parent_of(host, child)
    if child.state is FrameState.CLOSING:
        stored = await payloads.handoff_of(host.store, child.id)
        if stored and (stored.text, stored.note) == (summary, next_action):
            return
        raise Blocked(
            "already_completed",
            f"{child.name} has stored its handoff, which cannot be changed.",
            "While the return is only prepared, it can be cancelled and made again.",
        )
    preparing.check_no_children(host, child, "Complete or close them first.")
    preparing.check_nothing_prepared(host, child)
    preparing.check_made(host, child)
    await observe.refresh(host, child.id)

    move = preparing.transition(host, TransitionKind.RETURN, child, parent, by_person=by_person)
    handoff = Payload(
        *(str(uuid4()), PayloadKind.HANDOFF, parent.id, child.id, summary, time.time()),
        note=next_action,
        transition=move.id,
    )
    policy = host.config.last_good.policy(child.project).complete_return
    async with host.store.transaction() as change:
        await frames.set_state(change, child, FrameState.CLOSING)
        await change.insert(move)
        await change.insert(handoff)
        if policy is not ReturnPolicy.HANDOFF and deliver.takes_control_turns(host, parent):
            await payloads.add_turn(change, handoff)
