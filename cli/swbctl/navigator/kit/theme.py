"""Styles, in colours from the terminal's own palette."""

import os
from functools import cache

from switchboard.charset import takes_unicode
from switchboard.model.frames import Badge

UNICODE = takes_unicode(os.environ)
LIGHT = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")

# A style is any of these, between spaces.
QUIET, STRONG, SELECTED = "dim", "bold", "reverse"
ACCENT, URGENT, GOOD, BAD = "accent", "urgent", "green", "red"
KEY, MATCH = f"{ACCENT} {STRONG}", f"{URGENT} {STRONG} underline"
BADGES = {
    Badge.NEEDS_INPUT: f"{URGENT} {STRONG}",
    Badge.WORKING: ACCENT,
    Badge.READY: GOOD,
    Badge.STALE: BAD,
    Badge.STOPPED: QUIET,
    Badge.OFFLINE: QUIET,
}

_ATTRIBUTES = {"bold": 1, "dim": 2, "italic": 3, "underline": 4, "reverse": 7, "strike": 9}
_ON_DARK = {"red": 31, "green": 32, "blue": 34, "magenta": 35, URGENT: 33, ACCENT: 36}
_ON_LIGHT = _ON_DARK | {URGENT: 35, ACCENT: 34}  # yellow and cyan cannot be read on white


@cache
def escape(style: str, light: bool) -> str:
    colours = {} if os.environ.get("NO_COLOR") else _ON_LIGHT if light else _ON_DARK
    codes = _ATTRIBUTES | colours
    return f"\x1b[0{''.join(f';{codes[name]}' for name in style.split() if name in codes)}m"
