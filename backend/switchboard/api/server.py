"""The backend's socket: one request to a connection."""

import asyncio
import os
import socket
from contextlib import aclosing, suppress

from switchboard import limits
from switchboard.api import answering, envelope, handling
from switchboard.api.connection import SOCKET
from switchboard.api.envelope import Envelope
from switchboard.errors import SwitchboardError
from switchboard.version import VERSION, ordered
from switchboard.workflow import leaving
from switchboard.workflow.host import Host

_REQUEST_PATIENCE = 5.0


class ApiServer:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._installation = _installation()
        self._outdated = False
        self._server: asyncio.Server | None = None
        self._answering: set[asyncio.Task[None]] = set()
        self._never = asyncio.Event()  # a task that waits on nothing kept would be collected

    async def listen(self) -> None:
        self.close()
        address = self._host.paths.socket(SOCKET)
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(address)
        os.chmod(address, 0o600)
        self._server = await asyncio.start_unix_server(
            self._connected, sock=listener, limit=limits.REQUEST_BYTES, backlog=1024
        )

    def close(self) -> None:
        if self._server:
            self._server.close()
        with suppress(FileNotFoundError):
            os.unlink(self._host.paths.socket(SOCKET))

    async def finish(self, seconds: float) -> None:
        """Let the changes that are under way give their answers."""
        if self._answering:
            await asyncio.wait(self._answering, timeout=seconds)

    async def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host = self._host
        try:
            if sent := await _read_request(reader):
                await self._serve(sent, reader, writer)
        except SwitchboardError as error:
            writer.write(envelope.refusal(error))
        except Exception as fault:
            writer.write(envelope.refusal(answering.explained(host, fault, "A request")))
        if host.leaving.is_set():  # its client takes the closing as the sign that we have gone
            await self._never.wait()
        writer.close()

    async def _serve(
        self, sent: Envelope, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        host = self._host
        if _is_newer(sent.version) or _installation() != self._installation:
            self._outdated = True
            leaving.for_good(host)  # so that tmux does not start the old one again
        if host.leaving.is_set():
            code = "backend_outdated" if self._outdated else "backend_leaving"
            raise SwitchboardError(code, "The backend is leaving.", "Try again.")
        lasting = answering.is_forwarded(host, sent) or handling.find(sent.operation).cancellable
        answer = asyncio.create_task(self._answer(sent, writer))
        if not lasting:
            self._answering.add(answer)
            answer.add_done_callback(self._answering.discard)
            return await answer
        gone = asyncio.create_task(_hung_up(reader))
        await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
        gone.cancel()
        if not answer.done():
            async with host.lock:  # so it is not halfway through a change
                answer.cancel()
        return None

    async def _answer(self, sent: Envelope, writer: asyncio.StreamWriter) -> None:
        async with aclosing(answering.replies(self._host, sent)) as replies:
            with suppress(OSError):
                async for reply in replies:
                    writer.write(reply)
                    await writer.drain()


async def _read_request(reader: asyncio.StreamReader) -> Envelope | None:
    try:
        async with asyncio.timeout(_REQUEST_PATIENCE):
            line = await reader.readline()
    except TimeoutError:
        raise envelope.malformed(f"it took over {_REQUEST_PATIENCE:g} seconds") from None
    except ValueError:
        raise envelope.malformed("it is over the limit of 4 MiB") from None
    except OSError:
        return None
    return envelope.opened(line) if line else None


async def _hung_up(reader: asyncio.StreamReader) -> None:
    with suppress(OSError):
        while await reader.read(4096):
            pass


def _installation() -> object:
    """It changes when the package is installed again, whatever the version says."""
    # Installers write this list anew. uv links a file that has not changed from its cache.
    libraries = os.path.dirname(os.path.dirname(limits.__file__))
    with suppress(OSError):
        found = os.stat(f"{libraries}/swbctl-{VERSION}.dist-info/RECORD")
        return found.st_ino, found.st_mtime_ns
    return None


def _is_newer(version: str) -> bool:
    try:
        return version != VERSION and ordered(version) > ordered(VERSION)
    except ValueError:
        raise envelope.malformed("its version is not a number") from None
