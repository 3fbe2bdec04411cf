"""The marks and the keys."""

from typing import TYPE_CHECKING

from swbctl.navigator import commands, wording
from swbctl.navigator.kit.dialogs import Reader
from swbctl.navigator.kit.document import BLANK, Block, columns, pair, section, words
from swbctl.navigator.kit.keys import written
from swbctl.navigator.kit.theme import ACCENT, BAD, KEY, QUIET
from swbctl.navigator.place import Place
from switchboard.config.keys import Action

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_MOVING = {
    "↑ ↓ j k": "Select",
    "Enter": "Show the selected frame",
    "Space": "Menu (or right-click)",
    "← → h l": "Fold, unfold",
    "=": "One row for each frame",
    "Esc Tab": "Back to the agent",
}
_ABOUT = (
    "Each row of the sidebar is a frame: a project's workspace, or a task below it, "
    "with an agent of its own. Agents keep running while you look elsewhere or detach."
)


class Help(Reader):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        super().__init__(nav, "Help")
        self.load(self._read())

    async def _read(self) -> None:
        link = self.nav.link
        await link.read_keys()
        widest = max(len(key.key) for key in link.keys) + 2
        anywhere = [pair(key.key, key.description, widest, KEY) for key in link.keys]
        example = next(key for key in link.keys if key.action == Action.NEXT_FRAME)
        prefix = f"Each also works after the tmux prefix: {example.prefixed} is {example.key}."
        marks = [
            *((wording.badge(status), text) for status, text in wording.MEANINGS.items()),
            ((ACCENT, "▌"), "the frame on screen"),
            ((KEY, "↩"), "a task came back with a result"),
            ((BAD, "!"), "needs repair"),
        ]
        self.document.show(
            [
                words(_ABOUT),
                *_part("Anywhere", anywhere, 48),
                words(prefix, QUIET),
                *_part("In the sidebar", [pair(*each, 9, KEY) for each in _MOVING.items()], 36),
                *_part("On the selected frame", _listed(commands.OF_A_FRAME), 36),
                *_part("From the sidebar", _listed(commands.GENERAL), 36),
                *_part("Marks", [pair(mark, text, 3, style) for (style, mark), text in marks], 36),
            ]
        )


def _part(title: str, items: list[Block], narrowest: int) -> list[Block]:
    return [BLANK, section(title), columns(items, narrowest)]


def _listed(table: tuple[commands.Command, ...]) -> list[Block]:
    return [pair(" ".join(map(written, each.names.split())), each.text, 9, KEY) for each in table]
