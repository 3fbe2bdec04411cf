"""Asks a program a short question."""

import asyncio
from collections.abc import Sequence

from switchboard.checkouts import programs
from switchboard.checkouts.programs import Finished
from switchboard.model.callers import Environment

_PATIENCE = 30


async def ask(command: Sequence[str], variables: Environment) -> Finished:
    try:
        async with asyncio.timeout(_PATIENCE):
            return await programs.run(command, "/", variables)
    except TimeoutError:
        return Finished(124, b"", f"no answer in {_PATIENCE} seconds".encode())


async def answer(command: Sequence[str], variables: Environment) -> str:
    """What it prints; nothing if it fails."""
    finished = await ask(command, variables)
    return "" if finished.status else finished.output.decode(errors="replace").strip()
