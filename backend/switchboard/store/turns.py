"""Reads how a frame's last turn ended, whether or not its agent is still there."""

from switchboard.model.activity import Activity
from switchboard.model.launches import Launch
from switchboard.store.database import Store


async def last_ended(store: Store, frame: str) -> Activity | None:
    """The activity of the last launch in which a turn ended. None for an unknown frame too."""
    where = "frame = ? AND json_extract(activity, '$.outcome') NOT NULL"
    launches = await store.select(Launch, where, frame, order="rowid DESC LIMIT 1")
    return launches[0].activity if launches else None
