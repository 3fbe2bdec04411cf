"""What a frame's log is made of, in words common to all providers."""

from enum import StrEnum

from msgspec import Struct


class ItemKind(StrEnum):
    PROMPT = "prompt"
    ANSWER = "answer"
    TOOL = "tool"
    PLAN = "plan"
    OUTCOME = "outcome"  # its text begins with a TurnOutcome
    BRIEF = "brief"
    HANDOFF = "handoff"
    REPORT = "report"
    NOTE = "note"  # a compaction, a change of conversation, a word from Switchboard
    TITLE = "title"  # found by a search, and in no log


class Item(Struct, frozen=True, gc=False):
    kind: ItemKind
    text: str
    at: float


class Meter(Struct, frozen=True, gc=False):
    """One note of a provider's on the tokens that it has used."""

    at: float
    tokens: int  # since the note before, leaving out those read from a cache
    context: int | None = None
    window: int | None = None


class Conversation(Struct, frozen=True):
    """A session as found in a provider's own files."""

    uuid: str
    transcript: str
    folder: str  # where it was begun
    title: str
    updated_at: float
    locked: bool = False  # a running program has it, and lets no other write to it
