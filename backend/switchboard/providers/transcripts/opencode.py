"""OpenCode's conversations: rows of one SQLite database, which is only read here."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Session
from switchboard.model.items import Conversation, Item, ItemKind, Meter
from switchboard.providers.transcripts.base import (
    PAGE_ITEMS,
    Page,
    checklist,
    compaction,
    outcome,
    tool_call,
)

_MESSAGES = """
    SELECT id, time_created, data FROM message
    WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id LIMIT ?
"""
_PARTS = """
    SELECT json_remove(data, '$.state.output', '$.state.metadata', '$.state.attachments', '$.url')
    FROM part WHERE message_id = ? ORDER BY id
"""
_SESSIONS = """
    SELECT id, directory, title, time_updated FROM session
    WHERE parent_id IS NULL AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id)
"""
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


def folder_of(environment: Mapping[str, str]) -> Path:
    data = environment.get("XDG_DATA_HOME") or Path(environment.get("HOME", "/"), ".local/share")
    return Path(data, "opencode")


def store(environment: Mapping[str, str]) -> str:
    return str(folder_of(environment) / (environment.get("OPENCODE_DB") or "opencode.db"))


def address(database: str, session: str) -> str:
    """Not a file's name: the file holds every conversation, so nothing may copy or restore it."""
    return f"{database}#{session}"


def exists(session: Session) -> bool:
    try:
        with _opened(_database(session)) as database:
            found = database.execute("SELECT 1 FROM session WHERE id = ?", (session.uuid,))
            return bool(found.fetchone())
    except OSError:
        return True  # OpenCode may keep it elsewhere. If not, it says so and exits.


def read(session: Session, cursor: str) -> Page:
    page = Page(cursor)
    created, _, last = (cursor or "0 ").partition(" ")
    with _opened(_database(session)) as database:
        rows = database.execute(
            _MESSAGES, (session.uuid, int(created), last, PAGE_ITEMS)
        ).fetchall()
        for row in rows:
            id_, created, data = row
            with suppress(*_MALFORMED):
                message = json.loads(data)
                parts = [json.loads(part) for (part,) in database.execute(_PARTS, (id_,))]
                # Only the last can still be written to: any other was cut off by a crash.
                later = rows[rows.index(row) + 1 :] if not _is_final(message, parts) else None
                if later is not None and not any('"assistant"' in each[2] for each in later):
                    return page
                _fold(message, parts, page)
            page.cursor = f"{created} {id_}"
            if len(page.items) >= PAGE_ITEMS // 2:
                break
        page.more = bool(rows) and (row is not rows[-1] or len(rows) == PAGE_ITEMS)
    return page


def begun_in(folder: str, environment: Mapping[str, str]) -> Iterator[Conversation]:
    path = store(environment)
    with suppress(OSError), _opened(path) as database:
        for id_, directory, title, updated in database.execute(_SESSIONS):
            if Path(directory).is_relative_to(folder):
                yield Conversation(id_, address(path, id_), directory, title, updated / 1000)


def _database(session: Session) -> str:
    return (session.transcript or "").rpartition("#")[0]


@contextmanager
def _opened(path: str) -> Iterator[sqlite3.Connection]:
    try:
        uri = f"{Path(path).absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, timeout=0.1)) as database:
            yield database
    except sqlite3.Error as error:
        raise OSError(f"{path}: {error}") from error


def _is_final(message: dict[str, Any], parts: list[Any]) -> bool:
    return bool(parts) if message["role"] == "user" else "completed" in message["time"]


def _fold(message: dict[str, Any], parts: list[dict[str, Any]], page: Page) -> None:
    at = message["time"]["created"] / 1000
    if message["role"] == "user":
        typed = [p["text"] for p in parts if p["type"] == "text" and not p.get("synthetic")]
        page.items += [Item(ItemKind.PROMPT, "\n".join(typed), at)] if typed else []
        return
    ended = message["time"].get("completed", at * 1000) / 1000
    if message.get("summary"):
        page.items.append(compaction(ended))
        return
    page.items += filter(None, (_shown(part, ended) for part in parts))
    if error := message.get("error"):
        aborted = error["name"] == "MessageAbortedError"
        how = TurnOutcome.INTERRUPTED if aborted else TurnOutcome.FAILED
        page.items.append(outcome(how, ended, "" if aborted else error["data"].get("message", "")))
    elif message.get("finish") not in (None, "tool-calls", "unknown"):
        page.items.append(outcome(TurnOutcome.COMPLETED, ended))
    tokens = message["tokens"]
    new = tokens["input"] + tokens["output"] + tokens["reasoning"] + tokens["cache"]["write"]
    if new:
        page.meters.append(Meter(ended, new, new + tokens["cache"]["read"]))


def _shown(part: dict[str, Any], at: float) -> Item | None:
    match part:
        case {"type": "text", "text": str(text)} if text.strip():
            return Item(ItemKind.ANSWER, text, at)
        case {"tool": "todowrite", "state": {"input": {"todos": list(todos)}}}:
            return checklist(((todo["content"], todo["status"]) for todo in todos), at)
        case {"type": "tool", "tool": str(name), "state": {"input": arguments}}:
            return tool_call(name.removeprefix("switchboard_"), arguments, at)
    return None
