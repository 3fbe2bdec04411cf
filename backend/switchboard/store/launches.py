"""Writes launches."""

from switchboard.model.activity import Activity
from switchboard.model.launches import Frontier, Launch
from switchboard.store.database import Store, Transaction


async def observe(
    change: Transaction, launch: Launch, activity: Activity, frontier: Frontier
) -> Launch:
    """Applies only to a launch that is still live and at the frontier from which it was read."""
    seen = {"ended": False, "frontier": launch.frontier}
    return await change.update(launch, seen, activity=activity, frontier=frontier)


async def bind(change: Transaction, launch: Launch) -> None:
    await change.update(launch, expected_session=None)


async def confirm(change: Transaction, launch: Launch) -> None:
    """Accept the commands that the launch has running now."""
    await change.update(launch, confirmed=[command.id for command in launch.activity.background])


async def mark_stopping(change: Transaction, launch: Launch) -> None:
    await change.update(launch, stopping=True)


async def end(change: Transaction, launch: Launch) -> None:
    await change.update(launch, {"ended": False}, ended=True, capability=None)


async def delete(change: Transaction, launch: Launch) -> None:
    await change.write(Launch, "DELETE FROM launches WHERE id = ?", launch.id)


async def latest(store: Store, frame: str) -> Launch | None:
    """The frame's launch, whether or not it has ended."""
    if launch := store.state.launches.get(frame):
        return launch
    found = await store.select(Launch, "frame = ?", frame, order="rowid DESC LIMIT 1")
    return next(iter(found), None)
