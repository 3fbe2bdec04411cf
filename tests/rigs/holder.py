"""Calls an instance's tools with the address and capability that a fake agent was given."""

import json
from contextlib import closing
from http.client import HTTPConnection
from itertools import pairwise
from urllib.parse import urlsplit

import psutil

from tests.rigs.waiting import PATIENCE

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def calling(tool: str, arguments: dict, **meta) -> dict:
    given = {"name": tool, "arguments": arguments, "_meta": meta}
    return LIST | {"method": "tools/call", "params": given}


class Holder:
    def __init__(self, pid: int) -> None:
        agent = psutil.Process(pid)
        config = json.loads(dict(pairwise(agent.cmdline()))["--mcp-config"])
        url = urlsplit(config["mcpServers"]["switchboard"]["url"])
        self.address = url.hostname, url.port
        self.token = agent.environ()["SWB_TOKEN"]

    def send(self, body, **headers) -> HTTPConnection:
        usual = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        usual["Accept"] = "application/json, text/event-stream"
        connection = HTTPConnection(*self.address, timeout=PATIENCE)
        sent = body if isinstance(body, bytes) else json.dumps(body)
        connection.request("POST", "/mcp", sent, usual | headers)
        return connection

    def post(self, body, **headers) -> tuple[int, str]:
        with closing(self.send(body, **headers)) as connection:
            response = connection.getresponse()
            return response.status, response.read().decode()

    def call(self, tool: str, arguments: dict, **meta) -> str:
        return self.post(calling(tool, arguments, **meta))[1]
