"""Everything about one frame, with the brief it was given and the handoff it gave."""

from typing import TYPE_CHECKING

from swbctl.navigator import commands, wording
from swbctl.navigator.kit.dialogs import Reader
from swbctl.navigator.kit.document import BLANK, pair, section
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.markdown import markdown
from swbctl.navigator.place import Place
from switchboard.api.requests.frames import FrameResult, FrameShow
from switchboard.api.wire import FrameDetail

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Detail(Reader):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        super().__init__(nav, "Details")
        self._frame: FrameDetail | None = None
        self.load(self._read(place))

    def keys(self) -> list[Key]:
        return [*commands.for_reading(self.nav, self._frame, "i o d"), *super().keys()]

    async def _read(self, place: Place) -> None:
        frame = await self.nav.link.call(FrameShow(frame=place.frame), place.host)
        texts = {"Brief": frame.brief, "Handoff": frame.summary, "Next action": frame.next_action}
        if frame.outcome:
            result = await self.nav.link.call(FrameResult(frame=frame.id), place.host)
            texts["Last answer"] = result.answer
        facts = {name: str(value) for name, value in _facts(frame).items() if value}
        blocks = [pair(name, value, 10) for name, value in facts.items()]
        parts = [f"{name}: {value}" for name, value in facts.items()]
        for title, text in texts.items():
            if text:
                blocks += [BLANK, section(title), markdown(text)]
                parts.append(f"\n{title}:\n{text}")
        self._frame, self.subject, self.source = frame, frame.title, "\n".join(parts)
        self.document.show(blocks)


def _facts(frame: FrameDetail) -> dict[str, object]:
    changes, used, box = frame.changes, frame.usage, frame.container
    context = used and used.context and f", {used.context:,} in the context"
    return {
        "Name": frame.name,
        "State": f"{wording.state(frame)}, {wording.ago(frame.closed_at or frame.since)}",
        "Says": frame.line,
        "Waits": frame.notice,
        "Agent": frame.provider + " (read-only)" * frame.read_only,
        "Host": frame.host,
        "Checkout": frame.checkout + " (its own worktree)" * frame.worktree,
        "Branch": changes and f"{changes.branch or 'none'}  +{changes.added} −{changes.removed}",
        "Container": box and f"CPUs {box.cpus or 'all'}, memory {box.memory or 'all'}",
        "Tokens": used and f"{used.tokens:,}{context or ''}",
        "Session": frame.session,
        "Began": wording.ago(frame.created_at),
    }
