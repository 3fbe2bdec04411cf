"""What follows from an agent's hooks and turns, in the transaction that takes them in."""

import os

from switchboard.model.activity import Event, EventKind, TurnOutcome
from switchboard.model.frames import Frame, Session
from switchboard.model.launches import Launch
from switchboard.model.payloads import SENTENCE, ControlTurn, PayloadKind, TurnState
from switchboard.model.recoveries import Cause
from switchboard.model.transitions import Hold, Step, TransitionState
from switchboard.providers.table import PROVIDERS
from switchboard.store import frames, launches, payloads, recoveries, results, transitions
from switchboard.store.database import Transaction
from switchboard.workflow.host import Host


async def of_events(
    host: Host, change: Transaction, launch: Launch, events: list[Event], ends: list[TurnOutcome]
) -> None:
    if not (frame := host.state.frames.get(launch.frame)):
        return
    await _follow_session(change, frame, launch, events)
    for event in events:
        if event.outcome is TurnOutcome.COMPLETED:
            await results.keep_answer(change, frame.id, event.text)
    turn = host.state.turn_under_way(frame.id)
    asked = any(event.kind is EventKind.PROMPT and event.text == SENTENCE for event in events)
    if turn and turn.state is TurnState.SUBMITTED and asked:
        turn = await payloads.set_turn_state(change, turn, TurnState.STARTED)
    if not ends:
        return
    if turn and turn.state is TurnState.STARTED and not launch.activity.running:
        await uncertain(change, frame, turn, "ended its turn without claiming what waits for it")
    completed = all(end is TurnOutcome.COMPLETED for end in ends)
    await of_turn_end(host, change, frame, completed)
    if PROVIDERS[launch.kind].confirms_claims and not launch.activity.running:
        await _take_back_unheard(host, change, frame, launch, completed)
    if not in_sight(host, frame):
        await frames.add_news(change, frame)


async def _take_back_unheard(
    host: Host, change: Transaction, frame: Frame, launch: Launch, completed: bool
) -> None:
    """A claim was stored, but its answer never reached the agent: we died in between, say."""
    for asked in (*launch.activity.waits, *[launch.turn] * launch.activity.claiming):
        for payload in await payloads.claimed_in(host.store, frame.id, asked):
            if payload.kind is PayloadKind.HANDOFF and not completed:
                continue  # its synthesis has failed, which has a recovery of its own
            turn = await payloads.add_turn(change, await payloads.offer(change, payload))
            if asked == launch.turn:  # it has had its one control turn
                await uncertain(change, frame, turn, "did not receive what it claimed")


async def of_turn_end(host: Host, change: Transaction, frame: Frame, completed: bool) -> None:
    for transition in list(host.state.transitions.values()):
        prepared = transition.state is TransitionState.PREPARED
        if prepared and transition.source == frame.id and not completed and not transition.hold:
            await transitions.hold(change, transition, Hold.INTERRUPTED)
        elif transition.state is TransitionState.SETTLING and transition.target == frame.id:
            await transitions.step(change, transition, Step.SETTLE if completed else Step.FAIL)
            if not completed:
                await recoveries.add(
                    *(change, Cause.SYNTHESIS_FAILED, transition.id, frame.id),
                    f"{frame.name} was cut short while it took in a finished task's handoff.",
                    "Run this recovery to give it the same handoff again.",
                )
    for recovery in list(host.state.recoveries.values()):
        if completed and recovery.cause is Cause.SYNTHESIS_FAILED and recovery.frame == frame.id:
            await recoveries.resolve(change, recovery)


async def uncertain(change: Transaction, frame: Frame, turn: ControlTurn, what: str) -> None:
    await payloads.set_turn_state(change, turn, TurnState.UNCERTAIN)
    await recoveries.add(
        *(change, Cause.UNCERTAIN_TURN, turn.id, frame.id),
        f"{frame.name} {what}. Nothing is lost, and nothing will be sent again unasked.",
        "Send it any prompt and it will claim it, or run `swbctl task continue` on it.",
    )


def in_sight(host: Host, frame: Frame) -> bool:
    view = host.state.views.get(frame.view or "")
    return bool(view and view.frame == frame.id and not view.shell and host.clients_of(view.id))


async def _follow_session(
    change: Transaction, frame: Frame, launch: Launch, events: list[Event]
) -> None:
    session, expected = frame.session, launch.expected_session
    for event in events:
        if event.kind is EventKind.SUB_AGENT:
            continue
        if expected and event.session != expected:
            await recoveries.add(
                *(change, Cause.WRONG_SESSION, launch.id, frame.id),
                f"{frame.name} was started on session {expected}, but reports another.",
                "Its tools are refused. Stop it and reopen it.",
            )
            continue
        if expected:
            await launches.bind(change, launch)
            expected = None
        same = session is not None and session.uuid == event.session
        if same or not session or event.kind in (EventKind.SESSION, EventKind.PROMPT):
            used = event.resumed or event.kind is not EventKind.SESSION
            known = session if same and session else Session(event.session)
            now = Session(event.session, _transcript(known, event), used or known.used)
            if now != session:
                frame = await frames.set_session(change, frame, session := now)


def _transcript(known: Session, event: Event) -> str | None:
    """Resumed in another folder, Claude Code names a file there, and goes on in the old one."""
    if known.used and known.transcript and event.transcript not in (None, known.transcript):
        return event.transcript if os.path.exists(event.transcript or "") else known.transcript
    return event.transcript or known.transcript
