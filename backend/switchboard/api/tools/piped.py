"""Answers an MCP message that came through a container's pipes, as if it had been posted."""

import asyncio

from starlette.types import Message, Scope

from switchboard.api.tools import serving
from switchboard.workflow.host import Host

_HEADERS = [
    (b"host", b"localhost:0"),
    (b"accept", b"application/json, text/event-stream"),
    (b"content-type", b"application/json"),
]


async def answer(host: Host, launch: str, message: bytes) -> bytes | None:
    """The pipes lie in that launch's folder, so they stand for its capability."""
    asked: list[Message] = [{"type": "http.request", "body": message}]
    sent: list[Message] = []

    async def receive() -> Message:
        return asked.pop() if asked else await asyncio.Future()

    async def send(part: Message) -> None:
        sent.append(part)

    scope: Scope = {"type": "http", "method": "POST", "path": "/mcp", "query_string": b""}
    live = host.state.launch(launch)
    scope[serving.CAPABILITY_KEY] = live and live.capability
    sessions = serving.sessions_of(host)
    async with sessions.run():
        await sessions.handle_request({**scope, "headers": _HEADERS}, receive, send)
    return b"".join(part.get("body", b"") for part in sent) or None
