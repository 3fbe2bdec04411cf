"""What each provider's module offers, and the wording of the items that all of them have."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

import msgspec
from msgspec import Struct

from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Session
from switchboard.model.items import Conversation, Item, ItemKind, Meter

# A page is written in one transaction, which a switch may have to wait for.
PAGE_ITEMS = 100
_TOOL_CHARACTERS = 2000
# The argument that says most about a call, whichever provider makes it.
_TELLING = ("command", "cmd", "file_path", "filePath", "pattern", "url", "query", "title")


class Page(Struct):
    """The next part of a conversation, oldest first."""

    cursor: str = ""  # where the next page begins, in any form that its reader likes
    items: list[Item] = []
    meters: list[Meter] = []
    more: bool = False
    rewound: bool = False  # the cursor no longer fitted, so this page begins at the start


class Transcripts(Protocol):
    """Both functions run in a thread, and skip whatever they do not understand."""

    def read(self, session: Session, cursor: str) -> Page:
        """What follows `cursor`, which is empty at first. OSError means "not now"."""

    def begun_in(self, folder: str, environment: Mapping[str, str]) -> Iterator[Conversation]:
        """A person's conversations that have had a turn, begun in `folder` or below it."""


def tool_call(name: str, arguments: object, at: float) -> Item:
    if isinstance(arguments, dict):
        arguments = next((arguments[key] for key in _TELLING if key in arguments), arguments)
    if arguments and not isinstance(arguments, str):
        arguments = msgspec.json.encode(arguments).decode()
    text = f"{name}: {arguments}" if arguments else name
    cut = text if len(text) <= _TOOL_CHARACTERS else text[: _TOOL_CHARACTERS - 1] + "…"
    return Item(ItemKind.TOOL, cut, at)


def checklist(steps: Iterable[tuple[str, str]], at: float) -> Item:
    """A plan, from each step's words and status."""
    marks = {"completed": "x", "in_progress": ">"}
    lines = (f"[{marks.get(status, ' ')}] {words}" for words, status in steps)
    return Item(ItemKind.PLAN, "\n".join(lines), at)


def outcome(how: TurnOutcome, at: float, reason: str = "") -> Item:
    return Item(ItemKind.OUTCOME, f"{how}: {reason}" if reason else how.value, at)


def compaction(at: float) -> Item:
    return Item(ItemKind.NOTE, "The conversation was compacted.", at)
