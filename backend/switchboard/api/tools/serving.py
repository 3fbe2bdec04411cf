"""Speaks MCP over HTTP, to holders of a live launch's capability."""

import asyncio
import socket
from typing import Any

import h11
import mcp_types
import msgspec
import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from switchboard.api import answering
from switchboard.api.tools import bearings, moves, table  # noqa: F401 (they fill the table)
from switchboard.model.launches import Launch
from switchboard.providers.base import SERVER
from switchboard.version import VERSION
from switchboard.workflow import launching, tools
from switchboard.workflow.host import Host

_LARGEST_CALL = 1024 * 1024
_REQUEST_PATIENCE = 5.0
CAPABILITY_KEY = "switchboard.capability"
_ABOUT = "Hands a task to a fresh agent and brings its result back. For the main conversation only."
_NO_CAPABILITY = {
    "code": "bad_capability",
    "message": "This capability is not that of a running agent.",
    "remedy": "Start the agent with `swbctl frame start` or `swbctl frame reopen`.",
}


class _Impatient(H11Protocol):
    """uvicorn would wait for ever for the rest of a request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._limit = self.loop.call_later(_REQUEST_PATIENCE, self._give_up)

    def connection_lost(self, exc: Exception | None) -> None:
        self._limit.cancel()
        super().connection_lost(exc)

    def _give_up(self) -> None:
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.close()


def sessions_of(host: Host) -> StreamableHTTPSessionManager:
    names = [f"{name}:*" for name in ("127.0.0.1", "localhost")]
    return StreamableHTTPSessionManager(
        _server(host),
        json_response=True,
        stateless=True,  # so that a restart of ours is invisible
        security_settings=TransportSecuritySettings(allowed_hosts=names, allowed_origins=[]),
        max_request_body_size=_LARGEST_CALL,
    )


async def serve(host: Host, listener: socket.socket) -> None:
    sessions = sessions_of(host)

    async def admit(scope: Scope, receive: Receive, send: Send) -> None:
        bearer = Headers(scope=scope).get("authorization", "").removeprefix("Bearer ")
        if (hashed := launching.hashed(bearer)) in host.trials or _holder(host, hashed):
            await sessions.handle_request({**scope, CAPABILITY_KEY: hashed}, receive, send)
        else:
            await JSONResponse({"error": _NO_CAPABILITY}, 401)(scope, receive, send)

    config = uvicorn.Config(
        admit,
        http=_Impatient,
        headers=[("connection", "close")],  # so no call is made on one that is just closing
        lifespan="off",
        log_config=None,
        access_log=False,
        ws="none",
        proxy_headers=False,
    )
    config.load()
    http = uvicorn.Server(config)
    http.lifespan = config.lifespan_class(config)
    http.server_state.default_headers = config.encoded_headers  # as its main loop would
    async with sessions.run():
        await http.startup(sockets=[listener])  # not `serve`, which wakes ten times a second
        await asyncio.Future()


def _holder(host: Host, hashed: str) -> Launch | None:
    live = (each for each in host.state.launches.values() if not each.stopping)
    return next((each for each in live if each.capability == hashed), None)


def _server(host: Host) -> Server[Any]:
    listed = [
        mcp_types.Tool(name=each.name, description=each.description, input_schema=each.schema)
        for each in table.TOOLS.values()
    ]

    async def list_tools(context: Any, _: object) -> mcp_types.ListToolsResult:
        hashed = context.request.scope[CAPABILITY_KEY]
        if launch := _holder(host, hashed):
            host.spawn(tools.let_in(host, launch))
        elif trial := host.trials.get(hashed):
            trial.set()
        return mcp_types.ListToolsResult(tools=listed)

    async def call_tool(
        context: Any, call: mcp_types.CallToolRequestParams
    ) -> mcp_types.CallToolResult:
        launch, meta = _holder(host, context.request.scope[CAPABILITY_KEY]), dict(call.meta or {})
        calling = asyncio.create_task(
            table.call(host, launch.id if launch else "", call.name, call.arguments or {}, meta)
        )
        hanging_up = asyncio.ensure_future(context.request.receive())
        hanging_up.add_done_callback(lambda _: host.unheard.add(calling))
        try:
            value, failed = await asyncio.shield(calling), False
        except Exception as fault:
            value, failed = {"error": answering.explained(host, fault, "A tool").fields()}, True
        finally:
            hanging_up.cancel()
        text = mcp_types.TextContent(text=msgspec.json.encode(value).decode())
        return mcp_types.CallToolResult(content=[text], is_error=failed)

    return Server(
        SERVER,
        version=VERSION,
        instructions=_ABOUT,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
