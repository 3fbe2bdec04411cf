"""A row of a flat list."""

from typing import TYPE_CHECKING

from swbctl.navigator import wording
from swbctl.navigator.kit.cells import Line, clean, restyled, spread
from swbctl.navigator.kit.theme import QUIET, SELECTED
from switchboard.api.wire import FrameInfo

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_WIDE = 50


def row(mark: tuple[str, str], left: Line, right: str, width: int, selected: bool) -> Line:
    line = spread(left, [(QUIET, clean(right))] if right else [], width - 4)
    return [("", " "), mark, ("", " "), *(restyled(line, SELECTED) if selected else line)]


def frame_row(
    nav: "Navigator", frame: FrameInfo, width: int, selected: bool, title: Line | None = None
) -> Line:
    where = frame.project if frame.parent else ""
    if nav.link.remote(frame.host):
        where += f"@{frame.host}"
    if width >= _WIDE:
        where += f"  {wording.age(frame.closed_at or frame.since, nav.wake):>3}"
    return row(wording.mark(frame), title or [("", clean(frame.title))], where, width, selected)
