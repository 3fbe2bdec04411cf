"""One launch's folder: the files and pipes that its hook and the backend share."""

import os
import shutil
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from switchboard import private
from switchboard.model.payloads import SENTENCE

GREETING = "greeting"  # the file that the start hook prints


class HookMode(StrEnum):
    """Every mode but WAIT and CALL journals the event on its stdin."""

    RECORD = "record"
    START = "start"  # then waits for the gate, if there is one, and prints the greeting
    PROMPT = "prompt"  # then prints the context
    WAIT = "wait"
    CALL = "call"  # holds a call to our tools until they are served, or refuses it


class LaunchFolder:
    def __init__(self, launches: str, launch: str) -> None:
        self.path = os.path.join(launches, launch)
        self.hook = self.file("hook")
        self.orders = self.file("orders")  # there until the launcher has read what to run
        self.nudge = self.file("nudge")
        self.gate = self.file("gate")
        self.journal = self.file("journal")
        self.events = self.file("events")

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    @property
    def gated(self) -> bool:
        return os.path.exists(self.gate)

    def create(self, files: dict[str, str], *, gated: bool) -> None:
        for folder in (self.path, self.events):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        # A copy, so that a running agent's hook outlives an upgrade or a removal of the package.
        private.write(self.hook, Path(__file__).with_name("hook.sh").read_text("utf-8"))
        for pipe in (self.orders, self.nudge, self.file("wake"), *[self.gate] * gated):
            os.mkfifo(pipe, 0o600)
        for name, text in files.items():
            Path(self.file(name)).parent.mkdir(0o700, parents=True, exist_ok=True)
            private.write(self.file(name), text)

    def remove(self) -> None:
        self._tell_waiter(b"\n")  # a waiter outlives an agent that was killed
        shutil.rmtree(self.path, ignore_errors=True)

    def set_context(self, text: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self.file("context"))
        if text:
            draft = self.file(f"context-{os.urandom(8).hex()}")
            private.write(draft, text, "x")
            os.rename(draft, self.file("context"))

    def set_served(self, served: bool) -> None:
        """While a stranger has the tools' port, the hook keeps calls and the capability from it."""
        with suppress(OSError):
            os.rmdir(self.file("unserved")) if served else os.mkdir(self.file("unserved"), 0o700)

    def has_waiter(self) -> bool:
        return self._tell_waiter(b"")

    def wake(self, turn: str) -> None:
        """It does nothing a second time for the same control turn."""
        self._tell_waiter(f"{turn} {SENTENCE}\n".encode())

    def _tell_waiter(self, message: bytes) -> bool:
        try:
            pipe = os.open(self.file("wake"), os.O_WRONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        except OSError:  # nobody is reading
            return False
        with open(pipe, "wb", buffering=0) as waiter, suppress(BrokenPipeError):
            waiter.write(message)
        return True
