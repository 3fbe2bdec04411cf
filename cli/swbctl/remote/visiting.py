"""Holds a terminal while it shows another host's view, and afterwards takes it back.

A person waits on this path, so the typed client is loaded only if the link drops.
"""

import subprocess
import time
from contextlib import suppress

from swbctl import main, output
from swbctl.commands.shapes import load
from switchboard.api.remote.framing import SSH_FAILED
from switchboard.errors import SwitchboardError

_BRIEF, _MOST_BRIEF = 2.0, 5  # so many stays of so few seconds, in a row, are no dropped link


def visit(word: str, origin: str, *ssh: str) -> int:
    """`word` is the visit, and `origin` the view to come back to, or empty."""
    try:
        status = _stay(word, list(ssh))
    except KeyboardInterrupt:
        status = 0 if origin else main.Interrupted.status
    except SwitchboardError as error:
        output.error(error, as_json=False)
        status = error.status
    if not origin:
        return status
    if status:
        with suppress(EOFError, KeyboardInterrupt):
            input("Press Enter to go back. ")
    return main.run(["view", "attach", f"--view={origin}"], {})


def _stay(word: str, ssh: list[str]) -> int:
    brief = 0
    while True:
        began = time.monotonic()
        if (status := run_ssh(ssh)) != SSH_FAILED:
            return status
        brief = brief + 1 if time.monotonic() - began < _BRIEF else 0
        if brief == _MOST_BRIEF:
            message = "The host answers, but ssh cannot keep a terminal open there."
            raise SwitchboardError("cannot_attach", message, "Check that `ssh -t` works.")
        ssh, asked_for = load("remote.dropped.sit_out")(word)
        if asked_for:
            brief = 0


def run_ssh(command: list[str]) -> int:
    """An ssh that a signal ends has failed like any other."""
    try:
        status = subprocess.run(command).returncode
    except OSError as error:
        message = f"Cannot run {command[0]}: {error.strerror}."
        raise SwitchboardError("no_ssh", message, "Install OpenSSH's client.") from None
    return SSH_FAILED if status < 0 else status
