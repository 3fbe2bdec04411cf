"""Writes what a frame last said and showed."""

from switchboard.model.frames import Result
from switchboard.store.database import Store, Transaction


async def keep_answer(change: Transaction, frame: str, answer: str) -> None:
    await _keep(change, frame, "answer", answer)


async def keep_screen(change: Transaction, frame: str, screen: str) -> None:
    await _keep(change, frame, "screen", screen)


async def get(store: Store, frame: str) -> Result:
    return next(iter(await store.select(Result, "id = ?", frame)), Result(frame))


async def _keep(change: Transaction, frame: str, column: str, text: str) -> None:
    if text.strip():
        await change.execute(
            f"INSERT INTO results (id, {column}) VALUES (?1, ?2)"
            f" ON CONFLICT (id) DO UPDATE SET {column} = ?2",
            frame,
            text,
        )
