"""Readline's editing keys, as places in a text."""

import re
from collections.abc import Callable

Place = Callable[[str, int], int]  # from a text and the cursor in it


def _after(pattern: str) -> Place:
    compiled = re.compile(pattern, re.DOTALL)
    return lambda text, at: found.end() if (found := compiled.match(text, at)) else at


def _before(pattern: str) -> Place:
    """`pattern` is matched backwards."""
    forwards = _after(pattern)
    return lambda text, at: at - forwards(text[:at][::-1], 0)


def _table(rows: dict[str, Place]) -> dict[str, Place]:
    return {name: place for names, place in rows.items() for name in names.split()}


MOVES = _table(
    {
        "left c-b": _before("."),
        "right c-f": _after("."),
        "m-b c-left m-left": _before(r"\W*\w*"),
        "m-f c-right m-right": _after(r"\W*\w*"),
        "home c-a": _before(r"[^\n]*"),
        "end c-e": _after(r"[^\n]*"),
    }
)
DELETIONS = _table({"backspace c-h": MOVES["left"], "delete c-d": MOVES["right"]})
# What these remove, Ctrl+y puts back.
CUTS = _table(
    {
        "c-w": _before(r"\s*\S*"),
        "m-backspace": MOVES["m-b"],
        "m-d": MOVES["m-f"],
        "c-u": _before(r"[^\n]+|\n"),
        "c-k": _after(r"[^\n]+|\n"),
    }
)
