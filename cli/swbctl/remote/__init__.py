"""The programs at the two ends of an ssh connection. Backends run them; users do not."""

from swbctl.commands.shapes import load
from switchboard.errors import BadInput

_PROGRAMS = {"bridge": "bridge.serve", "visit": "visiting.visit", "arrive": "arriving.arrive"}


def run(words: list[str]) -> int:
    if not words or words[0] not in _PROGRAMS:
        raise BadInput("usage", "This swbctl has no such program.", "Use one version everywhere.")
    return int(load(f"remote.{_PROGRAMS[words[0]]}")(*words[1:]))
