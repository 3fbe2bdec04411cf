"""A frame's queue: prompts, reports and notes that wait for a control turn."""

import time
from uuid import uuid4

from switchboard import limits
from switchboard.errors import BadInput, Blocked
from switchboard.model.frames import Frame
from switchboard.model.payloads import Payload, PayloadKind, PayloadState
from switchboard.store import payloads
from switchboard.store.database import Transaction
from switchboard.text import one_line
from switchboard.workflow import badges, deliver
from switchboard.workflow.host import Host

_LONGEST_QUEUE = 1000


async def send(host: Host, frame: Frame, text: str, request: str | None = None) -> Payload:
    """One `request` queues one prompt, even if a crash kept its answer from the caller."""
    limits.text(text, "prompt")
    if request and (sent := await payloads.of_occasion(host.store, request)):
        return sent
    if len(queued(host, frame)) >= _LONGEST_QUEUE:
        message = f"{frame.name} has {_LONGEST_QUEUE} prompts queued, which is the limit."
        raise Blocked("queue_full", message, "Wait, or drop some with `swbctl prompt drop`.")
    async with host.store.transaction() as change:
        return await enqueue(host, change, frame, PayloadKind.PROMPT, text, occasion=request)


async def enqueue(
    host: Host,
    change: Transaction,
    frame: Frame,
    kind: PayloadKind,
    text: str,
    *,
    sender: str | None = None,
    note: str = "",
    occasion: str | None = None,
) -> Payload:
    payload = Payload(
        *(str(uuid4()), kind, frame.id, sender, text, time.time(), note),
        occasion=occasion,
        state=PayloadState.WAITING,
    )
    await change.insert(payload)
    if deliver.takes_control_turns(host, frame):
        await payloads.add_turn(change, payload)
    return payload


def queued(host: Host, frame: Frame) -> list[Payload]:
    return [each for each in host.state.waiting(frame.id) if each.kind is PayloadKind.PROMPT]


def why_queued(host: Host, frame: Frame, prompt: Payload) -> str:
    reason, turn = badges.why_undelivered(host, frame), host.state.turn_under_way(frame.id)
    return "an earlier message goes first" if turn and turn.payload != prompt.id else reason


def find(host: Host, frame: Frame | None, reference: str) -> Payload:
    matches = [
        each
        for each in host.state.payloads.values()
        if each.kind is PayloadKind.PROMPT and reference and each.id.startswith(reference)
        if not frame or each.frame == frame.id
    ]
    if len(matches) != 1:
        raise BadInput(
            "unknown_prompt",
            f"{len(matches) or 'No'} queued prompts have the id `{one_line(reference, 80)}`.",
            "See `swbctl prompt list`.",
        )
    return matches[0]


async def drop(host: Host, prompts: list[Payload]) -> None:
    async with host.store.transaction() as change:
        for prompt in prompts:
            await payloads.withdraw(change, prompt)
