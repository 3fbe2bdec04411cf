"""What a click on a menu entry or a notification's button asks for."""

from enum import Enum, auto
from typing import NamedTuple

from switchboard.api.wire import Status
from switchboard.text import one_line


class Verb(Enum):
    VIEW = auto()
    PROJECT = auto()
    FRAME = auto()
    RECOVERY = auto()
    RESUME_ALL = auto()
    ADD_PROJECT = auto()
    AUTOSTART = auto()
    QUIT = auto()


class Choice(NamedTuple):
    verb: Verb
    host: str | None = None  # None is this one
    id: str = ""


def choice(status: Status, verb: Verb, host: str, id: str = "") -> Choice:
    return Choice(verb, None if host == status.host else host, id)


def marked(name: str, host: str | None, most: int = 48) -> str:
    """`name` on one line, with its host if that is another."""
    return one_line(name, most) + (f" @ {one_line(host, 24)}" if host else "")
