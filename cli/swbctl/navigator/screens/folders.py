"""Adds a project: from the recent folders, or from a typed path."""

import asyncio
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from swbctl import phrases
from swbctl.navigator.kit.cells import Line, clean
from swbctl.navigator.kit.dialogs import Form, label
from swbctl.navigator.kit.field import Field
from swbctl.navigator.kit.fuzzy import ranked
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.theme import QUIET, STRONG
from swbctl.navigator.screens.rows import row
from switchboard.api.requests.projects import ProjectAdd, ProjectRecent
from switchboard.api.requests.views import ViewEnter

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Folders(Form):
    def __init__(self, nav: "Navigator") -> None:
        self.field = Field(changed=self._typed)
        self.list = Listing(self._rows, lambda path: self.submit(lambda: self._add(path)))
        self.list.empty = "Type a path, such as ~/code/shop."
        about = label("A recent folder, or a path")
        super().__init__(nav, "Add a project", about, self.field, self.list)
        self._recent: list[str] = []
        self._offered_for = ""
        nav.do(self._read())

    def keys(self) -> list[Key]:
        return [
            Key("enter", "add", self.submit, self._add_chosen),
            Key("tab", "complete", self._complete),
            *self.list.keys(letters=False),
            *super().keys(),
        ]

    async def _read(self) -> None:
        link = self.nav.link
        taken = {each.path for each in link.status.projects if not link.remote(each.host)}
        self._recent = [path for path in await link.call(ProjectRecent()) if path not in taken]
        await self._offer()

    def _typed(self) -> None:
        self.nav.do(self._offer())

    async def _offer(self) -> None:
        typed = self.field.text
        if typed.startswith(("/", "~")):
            paths = await asyncio.to_thread(_completions, os.path.expanduser(typed))
        else:
            paths = ranked(typed, self._recent, phrases.folder)
        if typed == self.field.text and (typed != self._offered_for or not self.list.entries):
            self._offered_for = typed
            self.list.fill({path: path for path in paths}, afresh=True)

    def _complete(self) -> None:
        if path := self.list.selected:
            self.field.set(os.path.join(phrases.folder(path), ""))

    async def _add_chosen(self) -> None:
        await self._offer()
        if path := self.list.selected or self.field.text:
            await self._add(os.path.join(os.path.expanduser("~"), os.path.expanduser(path)))

    async def _add(self, path: str) -> None:
        with self.nav.finishing():
            project = await self.nav.link.call(ProjectAdd(path=path))
            await self.nav.link.call(ViewEnter(project=project.id))

    def _rows(self, path: str, width: int, selected: bool) -> list[Line]:
        above, name = os.path.split(path)
        text: Line = [(STRONG, clean(name)), (QUIET, f"  {clean(phrases.folder(above))}")]
        return [row(("", " "), text, "", width, selected)]


def _completions(typed: str) -> list[str]:
    """The folder typed, if it is one, and then the folders whose paths start so."""
    above, start = os.path.split(typed)
    found = []
    with suppress(OSError, ValueError), os.scandir(above) as inside:
        wanted = (each for each in inside if each.name.startswith(start) and each.is_dir())
        found = sorted(each.path for each in wanted if start or not each.name.startswith("."))
    exact = [os.path.normpath(typed)] if os.path.isdir(typed) else []
    return exact + found
