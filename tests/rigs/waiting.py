"""Waits on a condition, and says what was missing when it never holds."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

# Generous, since only a failing test waits this long.
PATIENCE = float(os.environ.get("TEST_PATIENCE", 45))

T = TypeVar("T")


def until(
    condition: Callable[[], T | None], what: str | Callable[[], str] = "", timeout: float = PATIENCE
) -> T:
    """The first true value of `condition`."""
    __tracebackhide__ = True
    deadline, rest = time.monotonic() + timeout, 0.005
    while not (value := condition()):
        if time.monotonic() > deadline:
            wanted = what() if callable(what) else what or "the condition"
            raise AssertionError(f"waited {timeout:g} s for {wanted}")
        time.sleep(rest)
        rest = min(rest * 1.5, 0.2)
    return value
