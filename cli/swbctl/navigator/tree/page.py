"""The tree, with its selection and its keys."""

from functools import partial
from typing import TYPE_CHECKING

from swbctl.navigator import commands, wording
from swbctl.navigator.actions import moving
from swbctl.navigator.actions.recoveries import VERBS, Repair, dismiss, repair
from swbctl.navigator.kit.canvas import rule
from swbctl.navigator.kit.cells import Line, cells, clean, flow, length, spread
from swbctl.navigator.kit.dialogs import Reader
from swbctl.navigator.kit.document import words
from swbctl.navigator.kit.keys import Key, hint
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.page import Page
from swbctl.navigator.kit.theme import QUIET
from swbctl.navigator.menu import Menu
from swbctl.navigator.place import Place
from swbctl.navigator.tree.entries import Entry, Node, Trouble, entries
from swbctl.navigator.tree.heading import heading
from swbctl.navigator.tree.rows import rows
from switchboard.api.wire import FrameInfo, RecoveryInfo
from switchboard.config.keys import Action
from switchboard.model.frames import Badge

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_SHORT = 18  # rows; a shorter pane has a shorter footer
_AROUND = 7  # rows of heading and footer


class Tree(Page):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        self.list = Listing(self._rows, self._choose, lambda _: self._menu())
        self.list.empty = "No projects yet. Press + to add one."
        self._folded: set[str] = set()
        self._dense = False
        self._chosen_dense: bool | None = None
        self._judged_at = 0  # the height for which `_dense` was worked out
        self._followed: str | None = None
        self._choosing = False
        super().__init__(nav, "", self.list)

    @property
    def frame(self) -> FrameInfo | None:
        return entry.frame if isinstance(entry := self.list.selected, Node) else None

    def refresh(self) -> None:
        link = self.nav.link
        # While the user is choosing, a move of the view must not change what the next key hits.
        self._choosing &= self.nav.focused
        shown = None if self._choosing else link.shown
        if moved := shown and shown.id != self._followed:
            self._folded -= {frame.id for frame in link.lineage(shown)[:-1]}
        self.list.fill(entries(link.status, self._folded))
        if not self._choosing:
            self._judged_at = 0
        if shown and moved:
            self._followed = shown.id
            self.list.select(shown.id)

    def keys(self) -> list[Key]:
        nav, entry = self.nav, self.list.selected
        own = [
            Key("enter", "show" if self.frame else "read", self.list.choose),
            Key("left h", "", self._fold, True),
            Key("right l", "", self._fold, False),
            Key("=", "", self._flip),
            Key("escape q tab c-c", "", self.close),
        ]
        if isinstance(entry, RecoveryInfo):
            own[:0] = [
                Key("enter", VERBS[entry.kind], lambda: nav.do(repair(nav, entry))),
                Key("X delete", "dismiss", lambda: nav.do(dismiss(nav, entry))),
                Key("v", "read", lambda: nav.push(Repair(nav, entry))),
            ]
        more = Key("space", "more", self._menu)
        return [*own, *self.list.keys(), *commands.keys(nav, self.frame, last=more)]

    def press(self, name: str) -> None:
        self._choosing = True
        super().press(name)

    def close(self) -> None:
        if self.nav.popup:
            super().close()
        else:
            self.nav.do(moving.act(self.nav, Action.SIDEBAR))

    def heading(self, width: int) -> list[Line]:
        above = self.list.entries[: self.list.top]
        return [*heading(self.nav, width), rule(width, _more("↑", above))]

    def place(self) -> Line:
        return _more("↓", self.list.below)

    def hints(self, width: int) -> list[Line]:
        """Always as tall, so that the tree does not shift as the selection moves."""
        nav, height = self.nav, 1 if self._short else 2
        frame = self.frame if nav.focused else nav.link.shown
        facts = [] if self._short else [_facts(frame, width)]
        if nav.focused:
            *first, more, help_ = self.hinted()
            while len(lines := flow([*first, more, help_], width)) > height and first:
                first.pop()
        else:
            lines = flow(self._outside_hints(), width)
        return facts + [*lines, []][:height]

    def _outside_hints(self) -> list[Line]:
        texts = {Action.SIDEBAR: "sidebar", Action.HELP: "help"}
        texts |= {Action.NEXT_FRAME: "next", Action.DETACH: "detach"}
        return [
            hint(key, text, partial(self._outside, action))
            for action, text in texts.items()
            if (key := self.nav.link.key(action))
        ]

    def _outside(self, action: Action) -> None:
        if action is not Action.SIDEBAR:  # the click itself has done that
            self.nav.do(moving.act(self.nav, action))

    @property
    def _short(self) -> bool:
        return self.nav.rows < _SHORT

    def _rows(self, entry: Entry, width: int, selected: bool) -> list[Line]:
        return rows(self.nav, entry, width, selected and self.nav.focused, self._is_dense())

    def _is_dense(self) -> bool:
        """One row for each frame, if they would not all fit. It never changes under the cursor."""
        if self._judged_at != self.nav.rows:
            self._judged_at = self.nav.rows
            nodes = (entry for entry in self.list.entries if isinstance(entry, Node))
            needed = sum(2 + node.gap + node.frame.worktree for node in nodes)
            self._dense = needed > self.nav.rows - _AROUND
        return self._dense if self._chosen_dense is None else self._chosen_dense

    def _choose(self, entry: Entry) -> None:
        if isinstance(entry, Node):
            self.nav.do(moving.show(self.nav, entry.frame))
        elif isinstance(entry, Trouble):
            self.nav.push(Reader(self.nav, "Problem", [words(entry.text)]))
        else:
            self.nav.push(Repair(self.nav, entry))

    def _menu(self) -> None:
        self.nav.focused = self._choosing = True
        self.nav.push(Menu(self.nav, self.frame))

    def _flip(self) -> None:
        self._chosen_dense = not self._is_dense()
        self.list.move(0)

    def _fold(self, shut: bool) -> None:
        if not (frame := self.frame):
            return
        has_children = any(each.parent == frame.id for each in self.nav.link.status.frames)
        if not shut:
            self._folded.discard(frame.id)
        elif has_children and frame.id not in self._folded:
            self._folded.add(frame.id)
        else:
            self.list.select(frame.parent)
        self.refresh()


def _more(arrow: str, unseen: list[Entry]) -> Line:
    if not unseen:
        return []
    nodes = (entry for entry in unseen if isinstance(entry, Node))
    urgent = any(frame.attention for node in nodes for frame in (node.frame, *node.hidden))
    count: Line = [(QUIET, f"{arrow} {len(unseen)} more")]
    return [wording.badge(Badge.NEEDS_INPUT), ("", " "), *count] if urgent else count


def _facts(frame: FrameInfo | None, width: int) -> Line:
    if not frame:
        return []
    traits = {"read-only": frame.read_only, "container": frame.container, "fenced": frame.fenced}
    text = " · ".join([clean(frame.provider), *(name for name, has in traits.items() if has)])
    usage = wording.usage(frame.usage)
    while usage and length(usage) > min(width - cells(text) - 3, (width - 1) * 2 // 3):
        usage.pop()
    return spread([(QUIET, f" {text}")], usage, width - 1)
