"""Any terminal program. Its status comes from its title, its bell and when it prints."""

import re
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from switchboard.errors import Blocked
from switchboard.model.activity import Activity, Event, EventKind, Pulse, Reading
from switchboard.model.frames import Session
from switchboard.model.launches import Launch
from switchboard.providers import glue
from switchboard.providers.base import Invocation, Plan, Provider, Signs, Watch
from switchboard.text import one_line

_LISTENER = "listener.sh"
_STATUS = "output"
_SESSION = "{session}"
_WORDS = {
    Pulse.WAITING: r"(action|input|permission|approval) (required|needed)|needs? (input|approval)"
    r"|waiting( for [\w ]+)?",
    Pulse.BUSY: r"working|thinking|running|busy",
    Pulse.IDLE: r"ready|idle|done",
}
# A word counts only as a whole part of the title, so that a folder or a topic is not taken for one.
_PARTS = re.compile(r"[|:·—()\[\]]| - ")


class AnyCommand(Provider):
    kind = "command"
    label = "a terminal program"
    watch = Watch.TITLE

    def invocation(self, plan: Plan) -> Invocation:
        """A profile that can resume gets a session, which names it wherever `{session}` stands."""
        if plan.resume and plan.resume_arguments is None:
            raise Blocked(
                "cannot_resume",
                f"The profile `{plan.profile}` no longer says how to resume a conversation.",
                "Give it `resume` again, or begin a new one with `swbctl frame start --fresh`.",
            )
        session = plan.resume.uuid if plan.resume else str(uuid4())
        given = [*plan.command, *(plan.resume_arguments or () if plan.resume else ())]
        arguments = [given[0], *(word.replace(_SESSION, session) for word in given[1:])]
        files = glue.copies(_LISTENER)
        if plan.resume_arguments is not None:
            files["session"] = session
        return Invocation(arguments, files=files, listener=plan.folder.file(_LISTENER))

    def can_resume(self, session: Session) -> bool:
        return True

    def event(self, hook: bytes, at: float, pid: int | None) -> Event | None:
        session = one_line(hook.decode(errors="replace"))
        return Event(EventKind.SESSION, at, session, resumed=True)

    def read(self, launch: Launch, activity: Activity, signs: Signs) -> Reading:
        heard, since = Pulse.IDLE, launch.created_at
        with suppress(OSError, ValueError):
            status = Path(signs.folder, _STATUS)
            heard, since = Pulse(status.read_text().strip()), status.stat().st_mtime
        said = _said(signs.title)
        if heard is Pulse.WAITING and said is None:
            return Reading(heard, since, "It rang the bell")
        if said:
            return Reading(said, signs.title_since, one_line(signs.title))
        return Reading(heard, since)


def _said(title: str) -> Pulse | None:
    for pulse, words in _WORDS.items():
        if any(re.fullmatch(rf"\W*({words})\W*", part, re.I) for part in _PARTS.split(title)):
            return pulse
    return None
