"""What is worth telling the user, and for how long it stays true."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from switchboard.api.wire import FrameInfo, Status
from switchboard.model.frames import Badge
from switchboard.model.recoveries import Cause, RecoveryKind
from switchboard.text import one_line
from switchboard_desktop.choices import Choice, Verb, choice, marked

_BUTTONS = {
    RecoveryKind.SAFE_AUTO: "Repair",
    RecoveryKind.OPEN_VIEW: "Open",
    RecoveryKind.MANUAL: "Details",
}
_UNKNOWN = Badge.STALE, Badge.OFFLINE


class Topic(Enum):
    RECOVERY = "needs repair"
    QUESTION = "needs input"
    FINISHED = "has finished"


Key = tuple[Topic, Choice]


class Notice(NamedTuple):
    topic: Topic
    choice: Choice
    name: str
    text: str
    button: str
    shown_in: str | None  # the view that has it on screen

    @property
    def key(self) -> Key:
        return self.topic, self.choice

    @property
    def title(self) -> str:
        return f"{self.name} {self.topic.value}"


class Notices:
    """Follows the statuses. What was already so at the first one is no news."""

    def __init__(self) -> None:
        self.standing: dict[Key, Notice] = {}
        self._badges: dict[Choice, Badge] | None = None

    def follow(self, status: Status) -> list[Notice]:
        """The notices that have just become true."""
        before, first = self.standing, self._badges is None
        shown = {(view.host, view.frame): view.id for view in status.views if not view.shell}
        frames = {choice(status, Verb.FRAME, f.host, f.id): f for f in status.frames}
        found = [*_recoveries(status, shown), *self._frames(status, frames, shown)]
        self.standing = {notice.key: notice for notice in found}
        self._badges = {
            key: (self._badges or {}).get(key, f.status) if f.status in _UNKNOWN else f.status
            for key, f in frames.items()
        }
        if first:  # but after a reboot, it is the tray's own start that finds the agents gone
            lost = {each.id for each in status.recoveries if each.cause == Cause.SERVER_LOST}
            return [notice for notice in found if notice.choice.id in lost]
        return [notice for notice in found if notice.key not in before]

    def seen(self, view: str) -> None:
        self.standing = {
            key: notice
            for key, notice in self.standing.items()
            if (notice.topic, notice.shown_in) != (Topic.FINISHED, view)
        }

    def _frames(
        self,
        status: Status,
        frames: dict[Choice, FrameInfo],
        shown: dict[tuple[str, str | None], str],
    ) -> Iterator[Notice]:
        in_repair = {(recovery.host, recovery.frame) for recovery in status.recoveries}
        for key, frame in frames.items():
            view = shown.get((frame.host, frame.id))
            if frame.status in _UNKNOWN:  # a host that comes back has nothing new to say
                yield from filter(None, (self.standing.get((topic, key)) for topic in Topic))
            elif (frame.host, frame.id) not in in_repair and (
                topic := self._topic(key, frame, view)
            ):
                name = marked(frame.name, key.host)
                yield Notice(topic, key, name, one_line(frame.line or frame.notice), "Open", view)

    def _topic(self, key: Choice, frame: FrameInfo, view: str | None) -> Topic | None:
        if frame.status is Badge.NEEDS_INPUT:
            return Topic.QUESTION
        if frame.status is not Badge.READY or frame.transition:
            return None
        if frame.unread:
            return Topic.FINISHED
        # The backend counts a shown frame as seen, though its window may be buried.
        standing = self.standing.get((Topic.FINISHED, key))
        ended = (self._badges or {}).get(key) is Badge.WORKING
        return Topic.FINISHED if view and (ended or (standing and standing.shown_in)) else None


def _recoveries(status: Status, shown: dict[tuple[str, str | None], str]) -> Iterator[Notice]:
    names = {(frame.host, frame.id): frame.name for frame in status.frames}
    for recovery in status.recoveries:
        key = choice(status, Verb.RECOVERY, recovery.host, recovery.id)
        name = marked(names.get((recovery.host, recovery.frame or ""), "Switchboard"), key.host)
        button = "Resume all" if recovery.cause == Cause.SERVER_LOST else _BUTTONS[recovery.kind]
        view = shown.get((recovery.host, recovery.frame)) if recovery.frame else None
        yield Notice(Topic.RECOVERY, key, name, one_line(recovery.message, 400), button, view)
