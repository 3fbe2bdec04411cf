"""Other hosts, and a terminal's visits to their views."""

import base64
import re

import msgspec
from msgspec import Struct

from switchboard.errors import BadInput
from switchboard.text import one_line

MOST_HOPS = 4
HOPS_VARIABLE = "SWB_HOPS"  # in a tmux client: how many ssh connections lie behind it
HOST_VARIABLE = "SWB_HOST"  # and what the last of them calls this host

_NAME = re.compile(r"\w[\w.@-]{0,99}")
# ssh puts parts of a target into the shell line of a ProxyCommand.
_TARGET = re.compile(r"[\w\[][\w.@:/%+=,\[\]-]{0,999}")


class OtherHost(Struct, frozen=True):
    name: str
    target: str  # as ssh takes it
    swbctl: str | None = None  # where it is over there, if it cannot be found


class Visit(Struct, frozen=True):
    """One terminal's stay on another host, however often its link drops."""

    id: str
    host: str
    view: str
    hops: int  # counting this one
    read_only: bool = False
    origin: str | None = None  # the view to come back to
    look: dict[str, str] = {}  # the terminal's variables that ssh does not pass on

    def word(self) -> str:
        """A form that means nothing to any shell."""
        return base64.urlsafe_b64encode(msgspec.json.encode(self)).decode()

    @classmethod
    def from_word(cls, word: str) -> "Visit":
        try:
            return msgspec.json.decode(base64.urlsafe_b64decode(word), type=cls)
        except (ValueError, msgspec.DecodeError):
            message = "The visit cannot be read."
            raise BadInput("bad_visit", message, "Use one version on both hosts.") from None


def check(other: OtherHost) -> None:
    if not _NAME.fullmatch(other.name):
        raise BadInput(
            "bad_name",
            f"`{one_line(other.name, 80)}` cannot be a host's name.",
            "Use at most 100 letters, digits, dots and dashes, and begin with a letter or digit.",
        )
    if not _TARGET.fullmatch(other.target):
        raise BadInput(
            "bad_target",
            f"`{one_line(other.target, 80)}` is not an ssh destination.",
            "Give an alias, USER@MACHINE or ssh://USER@MACHINE:PORT. Options go in ~/.ssh/config.",
        )
    if other.swbctl is not None and (not other.swbctl.isprintable() or "/" not in other.swbctl):
        raise BadInput(
            "bad_path",
            f"`{one_line(other.swbctl, 80)}` is not a path.",
            f"Give what `command -v swbctl` prints on {other.name}.",
        )
