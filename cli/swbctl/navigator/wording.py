"""A frame's facts in a few cells each."""

import time
from collections.abc import Callable

from swbctl.navigator.kit import theme
from swbctl.navigator.kit.cells import Line
from swbctl.phrases import unit_of
from switchboard.api.wire import FrameInfo
from switchboard.model import marks
from switchboard.model.frames import Badge, Changes, FrameOutcome, Health, Usage

_NEARLY_FULL = 0.8
MEANINGS = {
    Badge.NEEDS_INPUT: "needs you",
    Badge.WORKING: "working",
    Badge.READY: "ready",
    Badge.STALE: "state unknown",
    Badge.STOPPED: "not running",
    Badge.OFFLINE: "host offline",
}


def badge(status: Badge) -> tuple[str, str]:
    return theme.BADGES[status], marks.GLYPHS[status]


def mark(frame: FrameInfo) -> tuple[str, str]:
    """Its badge, or how it ended."""
    if frame.outcome:
        return (theme.GOOD, "✓") if frame.outcome is FrameOutcome.COMPLETED else (theme.QUIET, "✗")
    return badge(frame.status)


def state(frame: FrameInfo) -> str:
    if frame.outcome:
        return frame.outcome
    if frame.health is not Health.OK:
        return f"checkout gone, {frame.health}"
    if frame.suspended:
        return "suspended"
    return "cut off" if frame.cut_off else MEANINGS[frame.status]


def age(since: float, wake: Callable[[float], None] = lambda _: None, minutes: int = 1) -> str:
    """`wake` is told when to draw it again: on the minute, so that all ages share one waking."""
    seconds = max(time.time() - since, 0)
    size, unit = unit_of(seconds)
    step = minutes if unit == "m" else 1
    count = int(seconds // (size * step)) * step
    wake(((since + (count + step) * size) // 60 + 1) * 60)
    return f"{count}{unit}" if count else "now"


def ago(since: float) -> str:
    return "just now" if (text := age(since)) == "now" else f"{text} ago"


def amount(number: int) -> str:
    for size, unit in ((10**9, "G"), (10**6, "M"), (1000, "k")):
        if number >= size:
            return f"{number / size:.{int(number < 10 * size)}f}{unit}"
    return str(number)


def changed(changes: Changes | None) -> Line:
    if not changes or not (changes.added or changes.removed):
        return []
    added, removed = f"+{amount(changes.added)}", f"−{amount(changes.removed)}"
    return [(theme.GOOD, added), ("", " "), (theme.BAD, removed)]


def usage(used: Usage | None) -> Line:
    if not used:
        return []
    line: Line = [(theme.QUIET, f"{amount(used.tokens)} tok")]
    if used.context and used.window:
        fill = used.context / used.window
        line.append((theme.URGENT if fill >= _NEARLY_FULL else theme.QUIET, f" {fill:.0%} ctx"))
    elif used.context:
        line.append((theme.QUIET, f" {amount(used.context)} ctx"))
    return line
