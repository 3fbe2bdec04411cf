"""Colours from the terminal's own palette, and ASCII in place of line drawing."""

import os
import re

from prompt_toolkit.styles import Style

from switchboard.model.frames import Badge

_locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
UNICODE = not _locale or bool(re.search("utf-?8", _locale, re.IGNORECASE))
LIGHT = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")

# One cell for one, so that it can be applied to a finished line.
ASCII = str.maketrans("─━│┃├└▌▸›…·•↩↑↓←→✓✗−␛\ufffd", "--|||`>+>~-*<^v<>+x-^?")

_URGENT = "ansimagenta" if LIGHT else "ansiyellow"  # yellow cannot be read on white
_ACCENT = "ansiblue" if LIGHT else "ansicyan"
STYLE = Style.from_dict(
    {
        "quiet": "dim",
        "strong": "bold",
        "selected": "reverse",
        "accent": _ACCENT,
        "key": f"{_ACCENT} bold",
        "urgent": _URGENT,
        "good": "ansigreen",
        "bad": "ansired",
        "match": f"{_URGENT} bold underline",
        Badge.NEEDS_INPUT: f"{_URGENT} bold",
        Badge.WORKING: _ACCENT,
        Badge.READY: "ansigreen",
        Badge.STALE: "ansired",
        Badge.STOPPED: "dim",
        Badge.OFFLINE: "dim",
    }
)

QUIET, STRONG, SELECTED = "class:quiet", "class:strong", "class:selected"
ACCENT, KEY, MATCH = "class:accent", "class:key", "class:match"
URGENT, GOOD, BAD = "class:urgent", "class:good", "class:bad"
