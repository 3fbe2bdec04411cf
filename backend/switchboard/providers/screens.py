"""Reads the few things on an agent's screen that Switchboard must know."""

import re

from switchboard.model.activity import Pulse, Reading
from switchboard.model.launches import Launch
from switchboard.providers.base import Signs
from switchboard.text import one_line

_STYLE = re.compile(r"\x1b\[[0-9;:]*m|\x1b\]8;.*?\x1b\\")
_CHOICE = re.compile(r"^\W*[❯›>●] *(\d\.|Yes\b|No\b)|\b(press )?enter to \w+", re.I | re.M)
_SILENCE = 20.0  # after which a program that has said nothing is in an unknown state


def unstyled(row: str) -> str:
    return _STYLE.sub("", row)


def before_start(launch: Launch, signs: Signs, patience: float = _SILENCE) -> Reading:
    """The reading of a program that has not yet spoken. Its first dialogs fire no hook."""
    if _CHOICE.search(signs.screen):
        asked = re.search(r"[A-Z][^.?\n]*\?", signs.screen)
        return Reading(Pulse.DIALOG, detail=one_line(asked[0]) if asked else "A start-up question")
    silent = abs(signs.now - launch.created_at) > patience
    return Reading(Pulse.UNKNOWN if silent else Pulse.STARTING)
