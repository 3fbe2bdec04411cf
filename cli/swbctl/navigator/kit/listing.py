"""A list with a selection. Selection and scroll follow their entries when the list changes."""

from collections.abc import Callable, Hashable, Mapping
from typing import Generic, TypeVar

from swbctl.navigator.kit.canvas import Canvas
from swbctl.navigator.kit.cells import Line, wrap
from swbctl.navigator.kit.keyboard import LEFT, RIGHT
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.theme import QUIET

T = TypeVar("T")


class Listing(Canvas, Generic[T]):
    """`rows(entry, width, selected)` is called only for entries near the screen."""

    def __init__(
        self,
        rows: Callable[[T, int, bool], list[Line]],
        choose: Callable[[T], object],
        menu: Callable[[T], object] | None = None,
    ) -> None:
        super().__init__()
        self._rows, self._choose, self._menu = rows, choose, menu
        self.empty = "Loading…"
        self.entries: list[T] = []
        self._names: list[Hashable] = []
        self._owners: list[int] = []  # the entry on each row of the screen
        self.index = self.top = 0
        self._reveal = False

    @property
    def selected(self) -> T | None:
        return self.entries[self.index] if self.entries else None

    @property
    def below(self) -> list[T]:
        return self.entries[self._owners[-1] + 1 :] if self._owners else []

    def fill(self, entries: Mapping[Hashable, T], *, afresh: bool = False) -> None:
        """An entry that has gone passes its place to the nearest one above it."""
        if afresh:
            self._names = []
        places = {name: index for index, name in enumerate(entries)}

        def moved(index: int) -> int:
            above = reversed(self._names[: index + 1])
            return next((places[name] for name in above if name in places), 0)

        self.index, self.top = moved(self.index), self.top and moved(self.top)
        self._owners = [moved(owner) for owner in self._owners] if entries else []
        self._names, self.entries = list(entries), list(entries.values())

    def select(self, name: Hashable) -> None:
        if name in self._names:
            self.move(self._names.index(name) - self.index)

    def move(self, step: int) -> None:
        self.index = max(0, min(self.index + step, len(self.entries) - 1))
        self._reveal = True

    def choose(self) -> None:
        if self.selected is not None:
            self._choose(self.selected)

    def keys(self, *, letters: bool = True) -> list[Key]:
        """Without `letters`, none that a text field beside the list would want."""
        page, everything = max(len(set(self._owners)) - 1, 1), len(self.entries)
        steps = {"down c-n": 1, "up c-p": -1, "pagedown": page, "pageup": -page}
        if letters:
            steps |= {"j": 1, "k": -1, "end G": everything, "home": -everything}
        return [Key(names, "", self.move, step) for names, step in steps.items()]

    def wheel(self, step: int) -> None:
        self.top, self._reveal = max(0, min(self.top + step, len(self.entries) - 1)), False

    def click(self, x: int, y: int, button: int) -> None:
        if y < len(self._owners):
            self.index = self._owners[y]
            if act := {LEFT: self._choose, RIGHT: self._menu}.get(button):
                act(self.entries[self.index])

    def draw(self) -> list[Line]:
        self._owners = []
        if not self.entries:
            return [[], *wrap(self.empty, self.width - 1, QUIET, [("", " ")])]
        if self._reveal:
            self.top = max(min(self.top, self.index), self._top_ending_with(self.index))
            self._reveal = False
        if self.top and self.top + self.height > len(self.entries):
            self.top = min(self.top, self._top_ending_with(len(self.entries) - 1))
        lines: list[Line] = []
        for index in range(self.top, len(self.entries)):
            rows = self._drawn(index)[: self.height - len(lines)]
            lines += rows
            self._owners += [index] * len(rows)
            if len(lines) == self.height:
                break
        return lines

    def _drawn(self, index: int) -> list[Line]:
        return self._rows(self.entries[index], self.width, index == self.index)

    def _top_ending_with(self, last: int) -> int:
        room = self.height
        for index in range(last, -1, -1):
            if (room := room - len(self._drawn(index))) < 0:
                return min(index + 1, last)
        return 0
