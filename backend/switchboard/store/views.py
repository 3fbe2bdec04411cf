"""Writes views. Every change is made against the revision that its maker saw."""

from switchboard.model.views import Mode, View
from switchboard.store.database import Transaction


async def show(change: Transaction, view: View, frame: str | None, *, shell: bool = False) -> View:
    previous = view.previous_frame if frame == view.frame else view.frame
    return await _revise(change, view, frame=frame, previous_frame=previous, shell=shell)


async def set_mode(change: Transaction, view: View, mode: Mode) -> View:
    return await _revise(change, view, mode=mode)


async def delete(change: Transaction, view: View) -> None:
    await change.write(View, "DELETE FROM views WHERE id = ?", view.id)


async def _revise(change: Transaction, view: View, **columns: object) -> View:
    seen = {"revision": view.revision}
    return await change.update(view, seen, revision=view.revision + 1, **columns)
