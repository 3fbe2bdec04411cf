"""Draws one entry of the tree."""

from typing import TYPE_CHECKING

from swbctl.navigator import wording
from swbctl.navigator.actions import reading
from swbctl.navigator.actions.recoveries import VERBS, repair
from swbctl.navigator.kit.cells import Line, clean, clickable, fit, length, restyled, spread, wrap
from swbctl.navigator.kit.keys import hint
from swbctl.navigator.kit.theme import ACCENT, BAD, KEY, QUIET, SELECTED, STRONG, URGENT
from swbctl.navigator.tree.entries import Entry, Node, Trouble
from switchboard.model.frames import Badge, Changes
from switchboard.model.recoveries import RecoveryKind

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_TIMED = (Badge.NEEDS_INPUT, Badge.WORKING, Badge.READY, Badge.STALE)
_LONGEST_NOTICE = 4
_LONGEST_TROUBLE = 6
_LEAST_BRANCH = 6  # cells


def rows(nav: "Navigator", entry: Entry, width: int, selected: bool, dense: bool) -> list[Line]:
    if isinstance(entry, Node):
        return _frame(nav, entry, width, selected, dense)
    if isinstance(entry, Trouble):
        return _trouble(entry.text, width, selected, dense)
    host = f"{entry.host}: " if nav.link.remote(entry.host) else ""
    if entry.kind is RecoveryKind.MANUAL:
        step = _clipped(wrap(entry.remedy, width - 1, QUIET, [("", "   ")]), _LONGEST_NOTICE)
    else:
        step = [
            [("", "   "), *hint("Enter", VERBS[entry.kind], lambda: nav.do(repair(nav, entry)))]
        ]
    return _trouble(host + entry.message, width, selected, dense) + ([] if dense else step)


def _frame(nav: "Navigator", node: Node, width: int, selected: bool, dense: bool) -> list[Line]:
    frame, width = node.frame, width - 1
    shown, asks = frame is nav.link.shown, frame.status is Badge.NEEDS_INPUT
    edge = (ACCENT, "▌") if shown else ("", " ")
    start: Line = [edge, (QUIET, node.branch), wording.badge(node.status), ("", " ")]
    margin: Line = [edge, (QUIET, node.trunk)]
    room = width - length(start)
    title = _title(nav, node, room, dense)
    details = []
    if asks or not dense:
        details.append(_activity(node, room))
        if frame.notice and frame.notice != frame.line:
            notice = wrap(frame.notice, room, URGENT if asks else ACCENT)
            details += _clipped(notice, 1 if dense else _LONGEST_NOTICE)
    if frame.result and (frame.result.unread or not dense):
        style = KEY if frame.result.unread else QUIET
        line = spread([(style, f"↩ result: {clean(frame.result.title)}")], [(KEY, "i")], room)
        details.append(clickable(line, lambda: nav.do(reading.result(nav, frame))))
    if not dense and frame.changes and frame.worktree:
        branch = clean(frame.changes.branch or "no branch")
        details.append(spread([(QUIET, f"on {branch}")], wording.changed(frame.changes), room))
    lines = [start + (restyled(title, SELECTED) if selected else title)]
    lines += [margin + line for line in details]
    return [[], *lines] if node.gap and not dense else lines


def _title(nav: "Navigator", node: Node, width: int, dense: bool) -> Line:
    frame = node.frame
    unread = frame.unread or any(each.unread for each in node.hidden)
    left: Line = [(STRONG if unread or not frame.parent else "", clean(frame.title))]
    notes = []
    if node.hidden:
        notes.append((QUIET, f"▸{len(node.hidden)}"))
    if frame.queued and dense:
        notes.append((ACCENT, f"{frame.queued} queued"))
    if unread:
        notes.append((KEY, "new"))
    # A frame that waits for nobody is timed roughly, so that a sidebar at rest seldom wakes.
    minutes = 1 if frame.attention or frame.status is not Badge.READY else 10
    if frame.status in _TIMED and (age := wording.age(frame.since, nav.wake, minutes)) != "now":
        notes.append((URGENT if frame.status is Badge.NEEDS_INPUT else QUIET, age))
    right: Line = [fragment for note in notes for fragment in (("", " "), note)]
    if not frame.parent:
        if nav.link.remote(frame.host):
            right[:0] = [("", " "), (ACCENT, f"@{clean(frame.host)}")]
        left += _branch(frame.changes, width - length(left) - length(right))
    return spread(left, right[1:], width)


def _branch(changes: Changes | None, room: int) -> Line:
    """Beside a project's name, as much as fits. The changed lines come before the branch."""
    lines = wording.changed(changes)
    lines = [("", " "), *lines] if lines and length(lines) < room else []
    room -= length(lines)
    if changes and changes.branch and room >= _LEAST_BRANCH:
        return fit([(QUIET, f"  {clean(changes.branch)}")], room) + lines
    return lines


def _activity(node: Node, width: int) -> Line:
    frame = node.frame
    state = wording.state(frame)
    plain = state == wording.MEANINGS[frame.status] and frame.status is not Badge.OFFLINE
    said = "" if frame.cut_off else frame.line  # which only says so again
    text = (said or state) if plain else " · ".join(filter(None, (state, said)))
    return fit([(URGENT if frame.status is Badge.NEEDS_INPUT else QUIET, clean(text))], width)


def _trouble(text: str, width: int, selected: bool, dense: bool) -> list[Line]:
    first, *rest = _clipped(wrap(text, width - 4, BAD), 2 if dense else _LONGEST_TROUBLE)
    if selected:
        first = restyled(spread(first, [], width - 4), SELECTED)
    return [[(f"{BAD} {STRONG}", " ! "), *first], *([("", "   "), *line] for line in rest)]


def _clipped(lines: list[Line], most: int) -> list[Line]:
    if len(lines) <= most:
        return lines
    last = lines[most - 1]
    return [*lines[: most - 1], fit([*last[:-1], (last[-1][0], last[-1][1] + "…")], length(last))]
