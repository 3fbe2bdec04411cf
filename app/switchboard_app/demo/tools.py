"""A client of one MCP server over HTTP. The `mcp` package would take a second to import."""

import asyncio
import json
import os
from urllib.parse import urlsplit

from switchboard_app.demo.conversation import Json, new_id

_VERSION = "2025-11-25"
_RETRIES = 0.3, 0.3, 0.5, 1, 1, 2


class ToolError(Exception):
    pass


class Server:
    def __init__(self, name: str, config: Json) -> None:
        self.name = name
        self._url = urlsplit(os.path.expandvars(config["url"]))
        self._headers = {k: os.path.expandvars(v) for k, v in config.get("headers", {}).items()}
        self._headers["Accept"] = "application/json, text/event-stream"
        self._headers["Content-Type"] = "application/json"

    async def connect(self) -> None:
        me = {"name": "scripted-agent", "version": "1"}
        hello = {"protocolVersion": _VERSION, "capabilities": {}, "clientInfo": me}
        for pause in _RETRIES:  # after which a call tries again, and says what is wrong
            try:
                await self._ask("initialize", hello)
                self._headers["MCP-Protocol-Version"] = _VERSION
                await self._post({"method": "notifications/initialized"})
                await self._ask("tools/list", {})
                return
            except ToolError:
                await asyncio.sleep(pause)

    async def call(self, tool: str, arguments: Json, call: str) -> str:
        meta = {"claudecode/toolUseId": call}
        result = await self._ask(
            "tools/call", {"name": tool, "arguments": arguments, "_meta": meta}
        )
        text = "\n".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise ToolError(text)
        return text

    async def _ask(self, method: str, params: Json) -> Json:
        body = await self._post({"id": new_id(), "method": method, "params": params})
        events = [line[5:] for line in body.splitlines() if line.startswith(b"data:")]
        reply: dict[str, Json] = json.loads(events[-1] if events else body)
        if "error" in reply:
            raise ToolError(reply["error"]["message"])
        return reply["result"]

    async def _post(self, message: Json) -> bytes:
        return await asyncio.to_thread(self._exchange, json.dumps({"jsonrpc": "2.0"} | message))

    def _exchange(self, body: str) -> bytes:
        from http.client import HTTPConnection, HTTPException

        connection = HTTPConnection(self._url.netloc)
        try:
            connection.request("POST", self._url.path, body.encode(), self._headers)
            response = connection.getresponse()
            if session := response.getheader("Mcp-Session-Id"):
                self._headers["Mcp-Session-Id"] = session
            if response.status >= 300:
                raise ToolError(f"HTTP {response.status}: {response.read().decode()}")
            return response.read()
        except (OSError, HTTPException) as error:
            raise ToolError(f"MCP server {self.name} is not connected: {error}") from None
        finally:
            connection.close()
