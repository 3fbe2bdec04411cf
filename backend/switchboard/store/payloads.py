"""Writes payloads and their control turns."""

import time
from uuid import uuid4

from switchboard.model.payloads import (
    ControlTurn,
    Payload,
    PayloadKind,
    PayloadState,
    TurnState,
    Way,
)
from switchboard.store.database import Store, Transaction


async def offer(change: Transaction, payload: Payload) -> Payload:
    return await change.update(payload, {"state": payload.state}, state=PayloadState.WAITING)


async def claim(change: Transaction, payload: Payload, turn: str) -> Payload:
    await end_turn(change, payload)
    # The times give the order of the claims, even if the clock has been set back.
    sql = "SELECT max(?, ifnull(max(claimed_at), 0) + 0.001) FROM payloads WHERE frame = ?"
    ((at,),) = await change.execute(sql, time.time(), payload.frame)
    claimed = {"state": PayloadState.CLAIMED, "claimed_in": turn, "claimed_at": at}
    return await change.update(payload, {"state": PayloadState.WAITING}, **claimed)


async def withdraw(change: Transaction, payload: Payload) -> None:
    await end_turn(change, payload)
    await change.update(payload, state=PayloadState.WITHDRAWN)


async def add_turn(change: Transaction, payload: Payload) -> ControlTurn:
    return await change.insert(ControlTurn(str(uuid4()), payload.id, payload.frame))


async def renew_turn(change: Transaction, payload: Payload) -> None:
    """For a turn that certainly never began, or that a person asks for again."""
    await end_turn(change, payload)
    await add_turn(change, payload)


async def submit(change: Transaction, turn: ControlTurn, way: Way, launch: str) -> None:
    sent = {"way": way, "launch": launch, "submitted_at": time.time()}
    await change.update(turn, {"state": TurnState.PENDING}, state=TurnState.SUBMITTED, **sent)


async def set_turn_state(change: Transaction, turn: ControlTurn, state: TurnState) -> ControlTurn:
    return await change.update(turn, {"state": turn.state}, state=state)


async def end_turn(change: Transaction, payload: Payload) -> None:
    sql = "UPDATE control_turns SET state = 'done' WHERE payload = ? AND state != 'done'"
    await change.write(ControlTurn, sql, payload.id)


async def get(store: Store, payload_id: str) -> Payload | None:
    return _first(await store.select(Payload, "id = ?", payload_id))


async def of_transition(store: Store, transition: str) -> Payload | None:
    return _first(await store.select(Payload, "transition = ?", transition))


async def of_occasion(store: Store, occasion: str) -> Payload | None:
    return _first(await store.select(Payload, "occasion = ?", occasion))


async def last_claimed(store: Store, frame: str) -> Payload | None:
    where = "frame = ? AND state = 'claimed' AND claimed_at IS NOT NULL"
    return _first(await store.select(Payload, where, frame, order="claimed_at DESC LIMIT 1"))


async def claimed_in(store: Store, frame: str, turn: str) -> list[Payload]:
    where = "frame = ? AND state = 'claimed' AND claimed_in = ?"
    return await store.select(Payload, where, frame, turn)


async def brief_of(store: Store, frame: str) -> Payload | None:
    return _first(await store.select(Payload, f"frame = ? AND kind = '{PayloadKind.BRIEF}'", frame))


async def handoff_of(store: Store, frame: str) -> Payload | None:
    """What `frame` handed back, even if it was dismissed before that was claimed."""
    where = f"sender = ? AND kind = '{PayloadKind.HANDOFF}'"
    return _first(await store.select(Payload, where, frame, order="rowid DESC LIMIT 1"))


def _first(payloads: list[Payload]) -> Payload | None:
    return payloads[0] if payloads else None
