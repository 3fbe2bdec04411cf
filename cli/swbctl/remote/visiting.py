"""Holds a terminal while it shows another host's view, and afterwards takes it back."""

import os
import subprocess
import time
from contextlib import suppress

from msgspec.structs import replace

from swbctl import main, output
from swbctl.commands.shapes import load
from switchboard.api.client import Client
from switchboard.api.remote.ssh import FAILED
from switchboard.api.requests.hosts import VisitRoute
from switchboard.errors import SwitchboardError
from switchboard.model.hosts import Visit

_LOOK = "COLORTERM", "COLORFGBG", "NO_COLOR"
_BRIEF, _MOST_BRIEF = 2.0, 5  # so many stays of so few seconds, in a row, are no dropped link


def visit(word: str) -> int:
    look = {name: os.environ[name] for name in _LOOK if name in os.environ}
    plan = replace(Visit.from_word(word), look=look)
    try:
        status = _stay(plan)
    except KeyboardInterrupt:
        status = 0 if plan.origin else main.Interrupted.status
    except SwitchboardError as error:
        output.error(error, as_json=False)
        status = error.status
    if not plan.origin:
        return status
    if status:
        with suppress(EOFError, KeyboardInterrupt):
            input("Press Enter to go back. ")
    return main.run(["view", "attach", f"--view={plan.origin}"], {})


def _stay(plan: Visit) -> int:
    command, brief = Client().call(VisitRoute(plan)), 0
    while True:
        began = time.monotonic()
        if (status := run_ssh(command)) != FAILED:
            return status
        brief = brief + 1 if time.monotonic() - began < _BRIEF else 0
        if brief == _MOST_BRIEF:
            message = f"{plan.host} answers, but ssh cannot keep a terminal open there."
            raise SwitchboardError("cannot_attach", message, "Check that `ssh -t` works.")
        command, asked_for = load("remote.dropped.sit_out")(plan)
        if asked_for:
            brief = 0


def run_ssh(command: list[str]) -> int:
    """An ssh that a signal ends has failed like any other."""
    try:
        status = subprocess.run(command).returncode
    except OSError as error:
        message = f"Cannot run {command[0]}: {error.strerror}."
        raise SwitchboardError("no_ssh", message, "Install OpenSSH's client.") from None
    return FAILED if status < 0 else status
