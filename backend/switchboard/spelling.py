"""Suggests what a mistyped name was meant to be."""

from collections.abc import Collection
from difflib import get_close_matches

from switchboard.errors import BadInput
from switchboard.text import one_line


def unknown(kind: str, reference: str, known: Collection[str], remedy: str) -> BadInput:
    message = f"There is no {kind} `{one_line(reference, 80)}`."
    return BadInput(f"unknown_{kind}", message, f"{_guess(reference, known)} {remedy}".strip())


def correction(wrong: object, right: Collection[str]) -> str:
    """The remedy, where the choices are few enough to list."""
    return _guess(str(wrong), right) or f"Use one of: {one_line(', '.join(right), 300)}."


def _guess(wrong: str, known: Collection[str]) -> str:
    lowered = {name.lower(): name for name in known}
    close = get_close_matches(wrong[:80].lower(), lowered, n=1)
    return f"Did you mean `{lowered[close[0]]}`?" if close else ""
