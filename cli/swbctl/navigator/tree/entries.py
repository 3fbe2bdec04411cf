"""Turns a status into the entries of the tree."""

from collections import Counter
from collections.abc import Container, Hashable
from typing import NamedTuple

from switchboard.api.wire import FrameInfo, HostInfo, RecoveryInfo, Status
from switchboard.model.frames import Badge

_DEEPEST_GUIDE = 5  # deeper tasks are not indented further, so that their titles keep some room


class Node(NamedTuple):
    frame: FrameInfo
    branch: str  # the tree's lines before its badge
    trunk: str  # and before each of its other rows
    hidden: tuple[FrameInfo, ...]  # what is folded into it
    gap: bool  # a blank row comes first

    @property
    def status(self) -> Badge:
        badges = [self.frame.status, *(frame.status for frame in self.hidden)]
        return min(badges, key=list(Badge).index) if self.hidden else self.frame.status


class Trouble(NamedTuple):
    """Something to know that has no action."""

    text: str


Entry = Node | RecoveryInfo | Trouble


def entries(status: Status, folded: Container[str]) -> dict[Hashable, Entry]:
    found: dict[Hashable, Entry] = {recovery.id: recovery for recovery in status.recoveries}
    if status.config_error:
        found["config"] = Trouble(status.config_error)
    below: dict[str | None, list[FrameInfo]] = {}
    for frame in status.frames:
        below.setdefault(frame.parent, []).append(frame)

    def descendants(frame: FrameInfo) -> list[FrameInfo]:
        children = below.get(frame.id, [])
        return children + [each for child in children for each in descendants(child)]

    def add(frame: FrameInfo, branch: str, trunk: str) -> None:
        hidden = tuple(descendants(frame)) if frame.id in folded else ()
        children = [] if hidden else below.get(frame.id, [])
        own = trunk + ("│ " if children else "  ")
        found[frame.id] = Node(frame, branch, own, hidden, gap=bool(found) and not frame.parent)
        trunk = trunk[: 2 * (_DEEPEST_GUIDE - 1)]
        for child in children:
            last = child is children[-1]
            add(child, trunk + ("└ " if last else "├ "), trunk + ("  " if last else "│ "))

    for workspace in below.get(None, []):
        add(workspace, "", "")
    for host in status.hosts:
        if not host.online:
            found["host", host.name] = _offline(host)
    return found


def tally(frames: list[FrameInfo]) -> tuple[int, int, int]:
    """How many ask something, how many others have news, and how many are working."""
    badges = Counter(frame.status for frame in frames)
    news = sum(frame.attention and frame.status is not Badge.NEEDS_INPUT for frame in frames)
    return badges[Badge.NEEDS_INPUT], news, badges[Badge.WORKING]


def _offline(host: HostInfo) -> Trouble:
    return Trouble(f"{host.name} is offline. {host.problem or ''}".strip())
