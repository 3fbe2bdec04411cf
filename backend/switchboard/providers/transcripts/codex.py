"""Codex's rollouts: one file of JSON lines per session, in a folder per day."""

import fcntl
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Session
from switchboard.model.items import Conversation, Item, ItemKind, Meter
from switchboard.providers.transcripts.base import Page, checklist, compaction, outcome, tool_call
from switchboard.providers.transcripts.codex_records import Count, Done, Plan, Record, ThreadName
from switchboard.providers.transcripts.lines import Lines


class Memory(Struct):
    prompted: bool = False  # a compaction and a `!` command end like turns, with no prompt
    total: int = 0  # a count is repeated whenever the rate limits change


def read(session: Session, cursor: str) -> Page:
    return _LINES.read(session.transcript, cursor)


def begun_in(folder: str, environment: Mapping[str, str]) -> Iterator[Conversation]:
    home = Path(environment.get("CODEX_HOME") or Path(environment.get("HOME", "~"), ".codex"))
    names = _names(home.expanduser() / "session_index.jsonl")
    for path in home.expanduser().glob("sessions/*/*/*/rollout-*.jsonl"):
        with suppress(OSError):
            if found := _conversation(path, folder, names):
                lock = home.expanduser() / "thread-writer-locks" / f"{found.uuid}.lock"
                yield replace(found, locked=_is_held(lock))


def _is_held(lock: Path) -> bool:
    try:
        with lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _names(index: Path) -> dict[str, str]:
    names = {}
    with suppress(OSError), index.open("rb") as lines:
        for line in lines:
            with suppress(ValueError, msgspec.DecodeError):
                named = msgspec.json.decode(line, type=ThreadName)
                names[named.id] = named.thread_name
    return names


def _conversation(path: Path, folder: str, names: dict[str, str]) -> Conversation | None:
    records = _LINES.glance(str(path), 4 * 1024 * 1024)
    first = next(records, None)
    if not first or first.type != "session_meta":
        return None
    meta = first.payload
    if not meta.id or meta.thread_source != "user" or not Path(meta.cwd).is_relative_to(folder):
        return None
    for record in records:
        _fold(record, Memory(), page := Page())
        if page.items and page.items[0].kind is ItemKind.PROMPT:
            title = names.get(meta.id) or page.items[0].text
            return Conversation(meta.id, str(path), meta.cwd, title, path.stat().st_mtime)
    return None


def _fold(record: Record, memory: Memory, page: Page) -> None:
    payload, at = record.payload, record.timestamp.timestamp()
    item = None
    match payload.type:
        case "item_completed" if payload.item:
            item = _shown(payload.item, at)
            memory.prompted |= payload.item.type == "UserMessage"
        case "function_call" if payload.name == "update_plan":
            with suppress(TypeError, msgspec.DecodeError):
                steps = msgspec.json.decode(payload.arguments, type=Plan).plan
                item = checklist(((step.step, step.status) for step in steps), at)
        case "token_count" if payload.info:
            page.meters.append(_meter(payload.info, memory, at))
        case "turn_aborted" if memory.prompted:
            item = outcome(TurnOutcome.INTERRUPTED, at)
        case "task_complete" if payload.error:
            item = outcome(TurnOutcome.FAILED, at, payload.error.message)
        case "task_complete" if memory.prompted:
            item = outcome(TurnOutcome.COMPLETED, at)
    if item and item.text:
        page.items.append(item)
        memory.prompted &= item.kind is not ItemKind.OUTCOME


def _shown(done: Done, at: float) -> Item | None:
    match done.type:
        case "UserMessage" | "AgentMessage":
            kind = ItemKind.PROMPT if done.type == "UserMessage" else ItemKind.ANSWER
            return Item(kind, "".join([part.text for part in done.content]), at)
        case "Plan":
            return Item(ItemKind.PLAN, done.text, at)
        case "CommandExecution" if done.command and done.source == "user_shell":
            return Item(ItemKind.PROMPT, f"!{done.command[-1]}", at)
        case "CommandExecution" if done.command:
            return tool_call("Bash", done.command[-1], at)
        case "McpToolCall":
            name = done.tool if done.server == "switchboard" else f"mcp__{done.server}__{done.tool}"
            return tool_call(name, done.arguments, at)
        case "FileChange":
            return tool_call("Edit", ", ".join(done.changes), at)
        case "WebSearch":
            return tool_call("WebSearch", done.query, at)
        case "ContextCompaction":
            return compaction(at)
    return None


def _meter(count: Count, memory: Memory, at: float) -> Meter:
    last, total = count.last_token_usage, count.total_token_usage.total_tokens
    new = last.input_tokens - last.cached_input_tokens + last.output_tokens
    repeated, memory.total = total == memory.total, total
    return Meter(at, 0 if repeated else new, last.total_tokens, count.model_context_window)


_LINES = Lines(Record, Memory, _fold)
