"""The socket to the backend, as bytes. Scripts wait on this path, so it imports next to nothing.

A request is one line of JSON. A reply is one line: the exit status, a space, and one JSON value.
"""

import _socket
import json
import os
from binascii import b2a_base64

from switchboard.errors import BY_STATUS, SwitchboardError
from switchboard.paths import Paths
from switchboard.version import STORE_FORMAT, VERSION

SOCKET = "api"
OUTDATED = b'1 {"error":{"code":"backend_outdated"'  # it is leaving, so that a newer one can start
LEAVING = OUTDATED, b'1 {"error":{"code":"backend_leaving"'
DOUBT_AFTER = 3.0  # seconds without a reply
_STUCK_AFTER = 10.0

Start = bool | None  # whether a missing backend is started; if not, the error is `not_running`
UNLESS_STOPPED = None


def this_shell() -> dict[str, object]:
    """The calling process, as the backend needs to know it."""
    variables = b"\0".join(name + b"=" + value for name, value in os.environb.items())
    caller: dict[str, object] = {"environment": b2a_base64(variables, newline=False).decode()}
    caller["group"] = os.getpgrp()
    try:
        caller["folder"] = os.getcwd().encode(errors="replace").decode()
        caller["tty"] = os.ttyname(0)
        caller["size"] = tuple(os.get_terminal_size(0))
    except OSError:
        pass
    return caller


def request_line(
    operation: str,
    arguments: object,
    caller: dict[str, object],
    request_id: str | None = None,
    host: str | None = None,
) -> bytes:
    envelope = {
        "operation": operation,
        "arguments": arguments,
        "caller": caller,
        "id": request_id,
        "host": host,
        "version": VERSION,
        "store_format": STORE_FORMAT,
    }
    return json.dumps(envelope).encode() + b"\n"


def value_of(reply: bytes) -> bytes:
    """The JSON value of a reply. Raises the error, if it is one."""
    if not reply.endswith(b"\n"):
        raise lost()
    if reply.startswith(b"0 "):
        return reply[2:]
    raise BY_STATUS[int(reply[:1])](**json.loads(reply[2:])["error"])


def lost() -> SwitchboardError:
    return SwitchboardError(
        "backend_lost",
        "The backend went away before it answered.",
        "Agents are unharmed. Look at `swbctl status`, and try again if need be.",
    )


def not_running() -> SwitchboardError:
    return SwitchboardError(
        "not_running", "The backend is not running.", "Any other command starts it."
    )


def check_answering(paths: Paths) -> None:
    """Tells a slow request from a backend that is suspended or stuck, by asking it a trifle."""
    if not (socket := dial(paths)):
        return
    try:
        socket.settimeout(_STUCK_AFTER)
        socket.sendall(request_line("BackendStatus", {}, {}))
        socket.recv(1)
    except TimeoutError:
        from shlex import quote

        raise SwitchboardError(
            "backend_stuck",
            "The backend is running, but does not answer. It may yet do what was asked.",
            f"Run `kill -9 $(cat {quote(paths.pid)})`. Agents live on, and a new one starts.",
        ) from None
    except OSError:  # it has gone, which the request is about to find
        pass
    finally:
        socket.close()


class Connection:
    """One request and its replies."""

    def __init__(self, paths: Paths, line: bytes, *, start: Start = True) -> None:
        self._paths = paths
        self._buffer = bytearray()
        self._unread = False  # the backend died without reading the request
        self._socket = _connect(paths, start)
        self._first = self._exchange(line)
        if self._first.startswith(LEAVING) or self._unread:
            if start is UNLESS_STOPPED and self._first.startswith(OUTDATED):
                start = True
            self.wait_closed()
            self._socket = _connect(paths, start)
            self._first = self._exchange(line)

    def reply(self) -> bytes:
        """The next JSON value, with its newline."""
        line, self._first = self._first or self._read_line(), b""
        return value_of(line)

    def wait_closed(self) -> None:
        """A backend that says it is leaving keeps the line until it has gone."""
        while self._read_line():
            pass
        self.close()

    def close(self) -> None:
        self._socket.close()

    def _exchange(self, line: bytes) -> bytes:
        try:
            self._socket.sendall(line)
        except OSError:
            refusal = self._read_line()
            self._unread = not refusal
            return refusal
        self._socket.settimeout(DOUBT_AFTER)
        first = self._read_line()
        self._socket.settimeout(None)
        return first

    def _read_line(self) -> bytes:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            try:
                received = self._socket.recv(1 << 18)
            except TimeoutError:
                self._socket.settimeout(None)
                check_answering(self._paths)
                continue
            except OSError as error:
                received, self._unread = b"", isinstance(error, ConnectionResetError)
            if not received:
                return b""
            self._buffer += received
        line = bytes(self._buffer[: end + 1])
        del self._buffer[: end + 1]
        return line


def dial(paths: Paths) -> _socket.socket | None:
    """A socket to the backend, if one is running."""
    socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        socket.connect(paths.socket(SOCKET))
    except OSError:
        socket.close()
        return None
    return socket


def bring_up(paths: Paths, start: Start) -> None:
    if start is False:
        raise not_running()
    from switchboard.api.starting import start_backend

    start_backend(paths, lambda: dial(paths) is not None, asked=start is True)


def _connect(paths: Paths, start: Start) -> _socket.socket:
    if socket := dial(paths):
        return socket
    bring_up(paths, start)
    if socket := dial(paths):
        return socket
    raise lost() if start else not_running()
