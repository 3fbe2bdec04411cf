"""Writes what a frame's container is given, and which containers have been made."""

from switchboard.model.frames import Container, Frame
from switchboard.model.worktrees import ContainerRun
from switchboard.store.database import Store, Transaction


async def set_inputs(change: Transaction, frame: Frame, container: Container | None) -> Frame:
    return await change.update(frame, {"container": frame.container}, container=container)


async def mark_started(change: Transaction, launch: str) -> None:
    await change.execute("UPDATE containers SET started = 1 WHERE id = ?", launch)


async def delete(change: Transaction, run: ContainerRun) -> None:
    await change.execute("DELETE FROM containers WHERE id = ?", run.id)


async def made(store: Store, frame: str | None = None) -> list[ContainerRun]:
    return await store.select(ContainerRun, "frame = coalesce(?, frame)", frame)
