"""The commands that last, and so must outlive a restart of the backend."""

import os
import select
import threading
import time

from swbctl import output
from swbctl.calls import Call, ask
from swbctl.commands.shapes import load
from switchboard.api.connection import UNLESS_STOPPED, Start
from switchboard.errors import SwitchboardError

_AWAY = ("backend_lost", "not_running", "backend_outdated", "backend_leaving")
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.02, 1.0


def watch(call: Call) -> int:
    threading.Thread(target=_leave_with_the_reader, daemon=True).start()
    show = output.write if call.as_json else load("showing.live.Board")(call).draw
    start: Start = True
    pause = _SHORTEST_PAUSE
    try:
        while True:
            try:
                connection = call.send(start=start)
                while True:
                    show(connection.reply())
                    pause = _SHORTEST_PAUSE
            except SwitchboardError as error:
                pause, start = _sit_out(error, pause), UNLESS_STOPPED
    except KeyboardInterrupt:
        return 130  # the usual way to end it, so there is nothing to say


def wait(call: Call) -> int:
    timeout, began = call.arguments.get("timeout"), time.monotonic()
    try:
        return ask(call)
    except SwitchboardError as error:
        pause = _sit_out(error, _SHORTEST_PAUSE)
    while True:
        start: Start = UNLESS_STOPPED
        if isinstance(timeout, float):
            call.arguments["timeout"] = max(0.0, timeout - (time.monotonic() - began))
            if not call.arguments["timeout"]:
                start = True  # only a backend can give the verdict
        try:
            call.print(call.answer(start=start))
            return 0
        except SwitchboardError as error:
            pause = _sit_out(error, pause)


def _sit_out(error: SwitchboardError, pause: float) -> float:
    """Gives the next pause."""
    if error.code not in _AWAY:
        raise error
    time.sleep(pause)
    return min(pause * 2, _LONGEST_PAUSE)


def _leave_with_the_reader() -> None:
    """`swbctl watch --json | head -1` should not last until the next change."""
    hang_up = select.poll()
    hang_up.register(output.STDOUT, 0)
    if hang_up.poll()[0][1] & (select.POLLERR | select.POLLHUP):
        os._exit(0)
