"""Counts, ages and paths as commands and the navigator both write them."""

import os

_UNITS = ((86400, "d"), (3600, "h"), (60, "m"))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def unit_of(seconds: float) -> tuple[int, str]:
    """The largest unit that fits, or else minutes: its length and its letter."""
    return next((each for each in _UNITS if seconds >= each[0]), _UNITS[-1])


def folder(path: str) -> str:
    home = os.path.expanduser("~")
    return "~" + path.removeprefix(home) if f"{path}/".startswith(f"{home}/") else path
