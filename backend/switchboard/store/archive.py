"""Writes whether a frame is archived."""

from switchboard.model.frames import Frame
from switchboard.store.database import Transaction


async def set_archived(change: Transaction, frame: Frame, archived: bool) -> Frame:
    return await change.update(frame, archived=archived)
