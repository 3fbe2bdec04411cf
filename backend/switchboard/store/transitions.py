"""Writes transitions, along the edges of their table only."""

from switchboard.model.transitions import NEXT, Hold, Step, Transition
from switchboard.store.database import Transaction


async def step(change: Transaction, transition: Transition, taken: Step) -> Transition:
    state = transition.state
    return await change.update(transition, {"state": state}, state=NEXT[state, taken])


async def hold(change: Transaction, transition: Transition, reason: Hold) -> Transition:
    return await change.update(transition, hold=reason, released=False)


async def release(change: Transaction, transition: Transition, confirmed: bool) -> Transition:
    return await change.update(transition, hold=None, released=True, confirmed=confirmed)


async def delete(change: Transaction, transition: Transition) -> None:
    await change.write(Transition, "DELETE FROM transitions WHERE id = ?", transition.id)
