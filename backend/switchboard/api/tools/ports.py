"""The loopback ports at which agents reach their tools.

A port is open at once, and connections queue on it while the `mcp` package loads. It is shared
with the agents, which keep it from other programs while no backend runs (`relay/launcher.py`).
"""

import asyncio
import random
import socket
from contextlib import suppress
from importlib import import_module
from typing import cast

from switchboard.errors import SwitchboardError
from switchboard.workflow.host import Host

# Below the range that the kernel gives to outgoing connections, which would take it in a restart.
_PORTS = range(20000, 32000)
_LOOPBACK = "127.0.0.1"
_HEAD_START = 0.3  # of the view, over the loading


class Ports:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._open: list[int] = []

    def port(self) -> int:
        if self._open or any(map(self.listen, filter(_is_free, random.sample(_PORTS, 50)))):
            return self._open[0]
        raise SwitchboardError(
            "no_port", "No loopback port can be opened for the agent's tools.", "Bring `lo` up."
        )

    def listen(self, port: int) -> bool:
        if port not in self._open:
            try:
                listener = socket.create_server((_LOOPBACK, port), backlog=1024, reuse_port=True)
            except OSError:
                return False
            self._open.append(port)
            self._host.spawn(self.serve(listener))
        return True

    async def answer(self, launch: str, message: bytes) -> bytes | None:
        piped = await asyncio.to_thread(import_module, "switchboard.api.tools.piped")
        return cast(bytes | None, await piped.answer(self._host, launch, message))

    async def serve(self, listener: socket.socket) -> None:
        loop, wanted = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(listener, wanted.set)
        with suppress(TimeoutError):
            await asyncio.wait_for(wanted.wait(), _HEAD_START)
        loop.remove_reader(listener)
        serving = await asyncio.to_thread(import_module, "switchboard.api.tools.serving")
        await serving.serve(self._host, listener)


def _is_free(port: int) -> bool:
    """Listening would succeed on a port of another of this user's instances too."""
    with socket.socket() as probe, suppress(OSError):
        probe.bind((_LOOPBACK, port))
        return True
    return False
