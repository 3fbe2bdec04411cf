"""What a frame's agent last said, and how that turn ended."""

import time

from switchboard.model.activity import Pulse, TurnOutcome
from switchboard.model.frames import Frame
from switchboard.model.items import ItemKind
from switchboard.store import logs, results, turns
from switchboard.workflow import projection
from switchboard.workflow.host import Host

_LATE_HOOK = 1.0


async def last_turn(host: Host, frame: Frame) -> tuple[TurnOutcome | None, str | None]:
    """Only a turn that completed has an answer. Called outside the lock."""
    launch = host.state.launches.get(frame.id)
    if launch and launch.activity.running and launch.activity.pulse is not Pulse.BUSY:
        return None, None  # it is held up, and the turn before would be taken for its own
    if launch and launch.activity.outcome is TurnOutcome.INTERRUPTED:
        # That may be a guess: Claude Code says idle before its hook tells of an API error.
        left = _LATE_HOOK - abs(time.time() - launch.activity.pulse_since)
        await host.until(lambda: host.state.launches.get(frame.id) != launch, max(left, 0.001))
    if activity := await turns.last_ended(host.store, frame.id):
        answered = activity.outcome is TurnOutcome.COMPLETED and activity.answer
        return activity.outcome, await last_answer(host, frame) if answered else None
    # No hook has told of a turn, but an adopted or forked conversation has had some.
    log = await projection.up_to_date(host, frame.id)
    ending = await logs.last(host.store, log, ItemKind.OUTCOME)
    outcome = TurnOutcome(ending.text.partition(":")[0]) if ending else None
    return outcome, await last_answer(host, frame) if outcome is TurnOutcome.COMPLETED else None


async def last_answer(host: Host, frame: Frame) -> str | None:
    """The last one that it gave, in whichever turn. Called outside the lock."""
    if answer := (await results.get(host.store, frame.id)).answer:
        return answer
    log = await projection.up_to_date(host, frame.id)
    item = await logs.last(host.store, log, ItemKind.ANSWER)
    return item.text if item else None
