"""A checkpoint's copy of a conversation, and of the prompts that wait for it."""

import json
import os
import shutil
from pathlib import Path

from switchboard.model.frames import Session

_TRANSCRIPT = "transcript"
_QUEUE = "queue.json"


def save(checkpoint: str, session: Session | None, queue: list[str]) -> None:
    Path(checkpoint, _QUEUE).write_text(json.dumps(queue), "ascii")
    if session and session.transcript and os.path.isfile(session.transcript):
        shutil.copyfile(session.transcript, os.path.join(checkpoint, _TRANSCRIPT))


def can_put_back(checkpoint: str, session: Session | None) -> bool:
    """A transcript that is still there is never replaced: it is at least as new."""
    missing = session and session.transcript and not os.path.lexists(session.transcript)
    return bool(missing) and os.path.exists(os.path.join(checkpoint, _TRANSCRIPT))


def put_back(checkpoint: str, transcript: str) -> None:
    os.makedirs(os.path.dirname(transcript), mode=0o700, exist_ok=True)
    draft = os.path.join(os.path.dirname(transcript), f".restoring-{os.urandom(8).hex()}")
    with (
        open(os.path.join(checkpoint, _TRANSCRIPT), "rb") as saved,
        open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file,
    ):
        shutil.copyfileobj(saved, file)
    os.rename(draft, transcript)
