"""Gemini CLI's chats: one file of JSON lines per session. A changed message is written again."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Session
from switchboard.model.items import Conversation, Item, ItemKind, Meter
from switchboard.providers.transcripts.base import Page, checklist, outcome, tool_call
from switchboard.providers.transcripts.lines import Lines

_INJECTED = re.compile(r"\s*<(session_context|hook_context|state_snapshot)>|System: ")
_SEEN_KEPT = 64


class Part(Struct):
    text: str = ""
    thought: bool = False


class Call(Struct):
    id: str
    name: str
    args: dict[str, Any] = {}


class Tokens(Struct):
    total: int = 0
    cached: int = 0


class Record(Struct, rename="camel"):
    session_id: str = ""  # the first line has these two
    kind: str = "main"
    id: str = ""
    type: str = ""
    timestamp: datetime | None = None
    content: str | list[Part] = ""
    display_content: str | list[Part] = ""  # a prompt as it was typed, with no file pulled in
    tool_calls: list[Call] = []
    tokens: Tokens | None = None


class Memory(Struct):
    seen: list[str] = []


def read(session: Session, cursor: str) -> Page:
    return _LINES.read(session.transcript, cursor)


def folder_of(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("GEMINI_CLI_HOME") or environment.get("HOME", "/"), ".gemini")


def is_of(session: Session, folder: str) -> bool:
    """Gemini CLI finds a session only from the very folder in which it was begun."""
    try:
        marker = Path(session.transcript or "").parent.with_name(".project_root")
        return Path(marker.read_text("utf-8").strip()).resolve() == Path(folder).resolve()
    except (OSError, ValueError):
        return True


def begun_in(folder: str, environment: Mapping[str, str]) -> Iterator[Conversation]:
    for marker in folder_of(environment).glob("tmp/*/.project_root"):
        with suppress(OSError, ValueError):
            root = marker.read_text("utf-8").strip()
            if Path(root).is_relative_to(folder):
                files = marker.parent.glob("chats/session-*.jsonl")
                yield from filter(None, (_conversation(path, root) for path in files))


def _conversation(path: Path, folder: str) -> Conversation | None:
    records = _LINES.glance(str(path), 4 * 1024 * 1024)
    first = next(records, None)
    if not first or not first.session_id or first.kind != "main":
        return None
    for record in records:
        if record.type == "user" and (title := _text(record)):
            return Conversation(first.session_id, str(path), folder, title, path.stat().st_mtime)
    return None


def _fold(record: Record, memory: Memory, page: Page) -> None:
    def is_new(key: str) -> bool:
        if key in memory.seen:
            return False
        memory.seen = [*memory.seen, key][-_SEEN_KEPT:]
        return True

    if not record.timestamp:
        return
    at = record.timestamp.timestamp()
    if (text := _text(record)) and is_new(record.id):
        match record.type:
            case "user":
                page.items.append(Item(ItemKind.PROMPT, text, at))
            case "gemini":
                page.items.append(Item(ItemKind.ANSWER, text, at))
            case "error" if text.startswith("[API Error"):
                page.items.append(outcome(TurnOutcome.FAILED, at, text))
            case "info" if text == "Request cancelled.":
                page.items.append(outcome(TurnOutcome.INTERRUPTED, at))
    page.items += [_call(call, at) for call in record.tool_calls if is_new(call.id)]
    if (tokens := record.tokens) and is_new(f"tokens {record.id}"):
        page.meters.append(Meter(at, tokens.total - tokens.cached, tokens.total))


def _text(record: Record) -> str:
    content = record.display_content or record.content
    parts = [Part(content)] if isinstance(content, str) else content
    return "".join(p.text for p in parts if not p.thought and not _INJECTED.match(p.text))


def _call(call: Call, at: float) -> Item:
    if call.name == "write_todos":
        with suppress(LookupError, TypeError):
            return checklist([(t["description"], t["status"]) for t in call.args["todos"]], at)
    return tool_call(call.name.removeprefix("mcp_switchboard_"), call.args, at)


_LINES = Lines(Record, Memory, _fold)
