"""Writes what a frame's container is given, and which containers have been made."""

from switchboard.model.frames import Container, Frame
from switchboard.model.worktrees import ContainerRun, ContainerState
from switchboard.store.database import Transaction


async def set_inputs(change: Transaction, frame: Frame, container: Container | None) -> Frame:
    return await change.update(frame, {"container": frame.container}, container=container)


async def set_state(change: Transaction, run: ContainerRun, state: ContainerState) -> ContainerRun:
    return await change.update(run, {"state": run.state}, state=state)


async def delete(change: Transaction, run: ContainerRun) -> None:
    await change.write(ContainerRun, "DELETE FROM containers WHERE id = ?", run.id)
