"""Looks at the backend, stops it and checks it."""

import json
import os
from contextlib import suppress

from swbctl import output
from swbctl.calls import Call
from switchboard.api import guard
from switchboard.errors import SwitchboardError
from switchboard.paths import Paths
from switchboard.version import VERSION

_ABSENT = ("not_running", "backend_lost")


def status(call: Call) -> int:
    try:
        # Another host is reached through this one's backend.
        call.print(call.answer(start=bool(call.host)))
    except SwitchboardError as error:
        if call.host or error.code not in _ABSENT:
            raise
        call.print(at_rest(call.paths))
    return 0


def stop(call: Call) -> int:
    paths = call.paths
    if call.host:
        call.print(call.answer())
        return 0
    stay_stopped(paths)
    try:
        # Only a backend can end the agents and the tmux server that an earlier one left.
        connection = call.send(start="all" in call.arguments and os.path.exists(paths.store))
    except SwitchboardError as error:
        if error.code != "not_running":
            raise
    else:
        connection.reply()
        connection.wait_closed()
    call.print(at_rest(paths))
    return 0


def check(call: Call) -> int:
    call.print(answer := call.answer())
    return 1 if json.loads(answer)["problems"] else 0


def stay_stopped(paths: Paths) -> None:
    """So that no hook or sidebar starts the backend. One that is starting is waited for."""
    with suppress(OSError):  # it has never run here, or cannot
        os.close(os.open(paths.stopped, os.O_CREAT | os.O_WRONLY, 0o600))
        if (held := guard.take(paths)) is not None:
            os.close(held)


def at_rest(paths: Paths) -> bytes:
    places = {"store": paths.store, "tmux_socket": paths.socket("tmux")}
    return output.encoded({"running": False, "pid": None, "version": VERSION, **places})
