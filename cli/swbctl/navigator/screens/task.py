"""Pushes a task: a title, a brief, and where and by whom it is run."""

from typing import TYPE_CHECKING
from uuid import uuid4

from swbctl.navigator.actions import moving
from swbctl.navigator.kit.canvas import Strip
from swbctl.navigator.kit.cells import Line, clean, clickable, flow
from swbctl.navigator.kit.dialogs import Form, Question, Reader, label
from swbctl.navigator.kit.document import words
from swbctl.navigator.kit.field import NEW_LINE, Field
from swbctl.navigator.kit.keys import Key, written
from swbctl.navigator.kit.theme import QUIET
from swbctl.navigator.place import Place
from switchboard.api.requests.profiles import ProfileList
from switchboard.api.requests.record import ComposerSave
from switchboard.api.requests.tasks import TaskPush

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_OPTIONS = {"c-t": "worktree", "c-g": "background", "c-l": "container"}


class Task(Form):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        self._title, self._brief = Field(), Field(lines=True)
        body = label("Title"), self._title, label("Brief"), self._brief
        super().__init__(nav, "New task", *body, Strip(self._options))
        parent = nav.link.frames.get(place.frame or "")
        self.subject = f"under {parent.title}" if parent else ""
        self._place = place
        self._chosen: set[str] = set()
        self._providers: list[str | None] = [None]  # the first is the one chosen
        nav.do(self._read())

    def keys(self) -> list[Key]:
        on_title = self.typing is self._title
        onward = Key("enter", "next", self._turn)
        return [
            onward if on_title else Key("enter", "push", self.submit, self._push),
            Key(NEW_LINE, "" if on_title else "new line", self._new_line, on_title),
            Key("tab s-tab", "", self._turn),
            *(Key(name, "", self._toggle, option) for name, option in _OPTIONS.items()),
            Key("c-o", "", self._next_provider),
            Key("escape c-c", "cancel", self._give_up),
        ]

    def close(self) -> None:
        self._brief.set("")  # it was pushed, or given up
        super().close()

    async def leave(self) -> None:
        """The terminal has gone. What was written is kept as one of the parent's drafts."""
        if self._place.frame and self._brief.text.strip():
            request = ComposerSave(
                frame=self._place.frame,
                composer=str(uuid4()),
                inherited=-1,  # so the shared draft is left alone
                text=f"{self._title.text}\n\n{self._brief.text}",
                leaving=True,
            )
            await self.nav.link.call(request, self._place.host)

    async def _read(self) -> None:
        profiles = await self.nav.link.call(ProfileList(), self._place.host)
        self._providers += [profile.name for profile in profiles]

    def _turn(self) -> None:
        self.typing = self._brief if self.typing is self._title else self._title

    def _new_line(self, on_title: bool) -> None:
        self._turn() if on_title else self._brief.insert("\n")

    def _toggle(self, option: str) -> None:
        self._chosen ^= {option}

    def _next_provider(self) -> None:
        self._providers.append(self._providers.pop(0))

    def _give_up(self) -> None:
        async def discard() -> None:
            self.close()

        if self._brief.text.strip():
            text = "The brief that you have written is lost."
            self.nav.push(Question(self.nav, "Discard this task?", text, "discard", discard))
        else:
            self.close()

    async def _push(self) -> None:
        request = TaskPush(
            frame=self._place.frame,
            title=self._title.text,
            brief=self._brief.text,
            provider=self._providers[0],
            worktree="worktree" in self._chosen,
            background="background" in self._chosen,
            container="container" in self._chosen,
        )
        self.nav.say("Pushing…", lasting=True)
        child = await self.nav.link.call(request, self._place.host)
        self.nav.hush()
        if not request.background and not self._place.host:
            await moving.to_agent(self.nav)
        if child.warning:
            self.nav.push(Reader(self.nav, "Pushed", [words(child.warning)]))

    def _options(self, width: int) -> list[Line]:
        texts = {
            name: f"[{'x' if option in self._chosen else ' '}] {option}"
            for name, option in _OPTIONS.items()
        }
        texts["c-o"] = f"agent: {clean(self._providers[0] or 'as parent')}"
        runs = {key.names[0]: key.run for key in self.keys()}
        items = (
            clickable([("", text), (QUIET, f" {written(name)}")], runs[name])
            for name, text in texts.items()
        )
        return flow(items, width)
