"""Writes recoveries: one for each cause and subject."""

import time
from uuid import uuid4

from switchboard.model.recoveries import Cause, Recovery
from switchboard.store.database import Transaction


async def add(
    change: Transaction, cause: Cause, subject: str, frame: str | None, message: str, remedy: str
) -> None:
    await change.write(
        Recovery,
        "INSERT INTO recoveries VALUES (?, ?, ?, ?, ?, ?, ?, 0)"
        " ON CONFLICT (cause, subject) WHERE NOT resolved"
        " DO UPDATE SET message = excluded.message, remedy = excluded.remedy",
        *(str(uuid4()), cause, subject, frame, message, remedy, time.time()),
    )


async def resolve(change: Transaction, recovery: Recovery) -> None:
    await change.update(recovery, resolved=True)
