"""Runs under sshd, and puts another host's requests to this host's backend."""

import asyncio
import json
import sys
from collections.abc import Iterable
from contextlib import aclosing
from typing import Any

from swbctl import output
from swbctl.actions.backend import at_rest, stay_stopped
from switchboard.api.async_client import AsyncClient
from switchboard.api.connection import UNLESS_STOPPED, Start, request_line, this_shell
from switchboard.api.remote import framing
from switchboard.errors import SwitchboardError
from switchboard.version import VERSION


def serve() -> int:
    output.write(b"\n" + framing.GREETING + VERSION.encode() + b"\n")
    asyncio.run(_listen())
    return 0


async def _listen() -> None:
    reader = asyncio.StreamReader(framing.LONGEST_LINE)
    protocol = asyncio.StreamReaderProtocol(reader)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
    client, answering = AsyncClient(), dict[int, asyncio.Task[None]]()
    while line := await reader.readline():
        number, request = framing.unframed(line) or (0, None)
        if request:
            answer = _answer(client, number, request, answering.keys())
            task = answering[number] = asyncio.create_task(answer)
            task.add_done_callback(lambda _, done=number: answering.pop(done))  # type: ignore[misc]
        elif number in answering:
            answering[number].cancel()


async def _answer(client: AsyncClient, number: int, request: bytes, waiting: Iterable[int]) -> None:
    asked = json.loads(request)
    # The other host's folder, terminal and variables mean nothing here, so they are never sent.
    caller = {"login": True, "session": this_shell()["environment"]}
    caller["size"] = asked["caller"].get("size")
    line = request_line(asked["operation"], asked["arguments"], caller, asked["id"])
    try:
        if asked["operation"] == "BackendStop":
            await asyncio.to_thread(stay_stopped, client.paths)
        async with aclosing(client.lines(line, start=_starts(asked))) as replies:
            async for reply in replies:
                output.write(framing.framed(number, reply))
    except SwitchboardError as error:
        reply = _without_backend(client, asked["operation"], error)
        # The subscription too is told of a stuck backend, so that its host shows as offline.
        for each in waiting if error.code == "backend_stuck" else [number]:
            output.write(framing.framed(each, reply))
    output.write(framing.framed(number))


def _starts(asked: dict[str, Any]) -> Start:
    if asked["operation"] == "BackendStop":
        return bool(asked["arguments"].get("all"))
    if asked["caller"].get("unasked"):
        return UNLESS_STOPPED
    return bool(asked["operation"] != "BackendStatus")


def _without_backend(client: AsyncClient, operation: str, error: SwitchboardError) -> bytes:
    if error.code != "not_running" or operation not in ("BackendStatus", "BackendStop"):
        return b"%d %b" % (error.status, output.encoded({"error": error.fields()}))
    return b"0 " + at_rest(client.paths)
