"""Claude Code's transcripts: one file of JSON lines per session, in a folder per project."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Session
from switchboard.model.items import Conversation, Item, ItemKind, Meter
from switchboard.providers.transcripts.base import Page, checklist, compaction, outcome, tool_call
from switchboard.providers.transcripts.claude_records import Block, Message, Record
from switchboard.providers.transcripts.lines import Lines

_NOT_TYPED = re.compile(r"<(local-command-|bash-std|task-notification>|system-reminder>)")
_COMMAND = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_PASTE_MARK = re.compile(r"</?pasted_content id=\S+>\n?")
_LONGEST_FOLDER_NAME = 200  # Claude Code puts a hash in place of the rest


class Memory(Struct):
    ending: TurnOutcome | None = None  # how the open turn has ended, should nothing more come
    message: str = ""  # each block of a message is a record, and repeats the message's tokens
    counted: int = 0


def read(session: Session, cursor: str) -> Page:
    return _LINES.read(session.transcript, cursor)


def begun_in(folder: str, environment: Mapping[str, str]) -> Iterator[Conversation]:
    home = environment.get("CLAUDE_CONFIG_DIR") or Path(environment.get("HOME", "~"), ".claude")
    # It replaces UTF-16 code units, of which an emoji has two.
    name = re.sub(r"[^a-zA-Z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", folder)
    for path in Path(home).expanduser().glob(f"projects/{name[:_LONGEST_FOLDER_NAME]}*/*.jsonl"):
        with suppress(OSError):
            if (found := _conversation(path)) and Path(found.folder).is_relative_to(folder):
                yield found


def _conversation(path: Path) -> Conversation | None:
    for record in _LINES.glance(str(path), 4 * 1024 * 1024):
        _fold(record, Memory(), page := Page())
        if prompts := [item.text for item in page.items if item.kind is ItemKind.PROMPT]:
            last = list(_LINES.glance(str(path), 64 * 1024, end=True))[::-1]
            titles = [*(r.custom_title for r in last), *(r.ai_title for r in last), *prompts]
            title = next(filter(None, titles))
            return Conversation(path.stem, str(path), record.cwd, title, path.stat().st_mtime)
    return None


def _fold(record: Record, memory: Memory, page: Page) -> None:
    if record.is_sidechain or record.is_meta or record.is_compact_summary:
        return
    at = record.timestamp.timestamp() if record.timestamp else time.time()
    if record.type == "assistant" and record.message:
        if record.is_api_error_message:
            _end(TurnOutcome.FAILED, memory, page, at, _words(record.message.content))
        elif record.message.model != "<synthetic>":
            _reply(record.message, memory, page, at)
    elif record.type == "user" and record.message:
        if words := _words(record.message.content):
            _said(words, record.origin.kind if record.origin else None, memory, page, at)
    elif (sent := record.attachment) and sent.command_mode == "prompt":  # in mid-turn
        if (not sent.origin or sent.origin.kind == "human") and (words := _words(sent.prompt)):
            page.items.append(Item(ItemKind.PROMPT, _unwrapped(words), at))
    elif record.subtype == "turn_duration" and memory.ending:
        _end(TurnOutcome.COMPLETED, memory, page, at)
    elif record.subtype == "compact_boundary":
        page.items.append(compaction(at))
        if record.compact_metadata:
            page.meters.append(Meter(at, 0, record.compact_metadata.post_tokens))


def _said(words: str, origin: str | None, memory: Memory, page: Page, at: float) -> None:
    if words.startswith("[Request interrupted by user") and not origin:
        return _end(TurnOutcome.INTERRUPTED, memory, page, at)
    if words.startswith("<task-notification>") and memory.ending:  # a wake-up begins a turn
        _end(memory.ending, memory, page, at)
    if origin != "human" and (origin or _NOT_TYPED.match(words)):
        return None
    if words.startswith("<command-"):
        if not origin:  # a built-in command, which no model sees
            return None
        words = " ".join(part for _, part in _COMMAND.findall(words)).strip() or words
    elif words.startswith("<bash-input>"):
        words = "!" + words.removeprefix("<bash-input>").removesuffix("</bash-input>")
    if memory.ending:  # Esc before any output leaves no record
        _end(memory.ending, memory, page, at)
    memory.ending = TurnOutcome.INTERRUPTED
    return page.items.append(Item(ItemKind.PROMPT, _unwrapped(words), at))


def _reply(message: Message, memory: Memory, page: Page, at: float) -> None:
    finished = message.stop_reason == "end_turn"
    memory.ending = TurnOutcome.COMPLETED if finished else TurnOutcome.INTERRUPTED
    if words := _words(message.content):
        page.items.append(Item(ItemKind.ANSWER, words, at))
    if not isinstance(message.content, str):
        page.items += [_call(block, at) for block in message.content if block.type == "tool_use"]
    if usage := message.usage:
        new = usage.input_tokens + usage.output_tokens + (usage.cache_creation_input_tokens or 0)
        counted = memory.counted if message.id and message.id == memory.message else 0
        page.meters.append(Meter(at, new - counted, new + (usage.cache_read_input_tokens or 0)))
        memory.message, memory.counted = message.id, new


def _call(block: Block, at: float) -> Item:
    match block.name, block.input:
        case "ExitPlanMode", {"plan": str(plan)}:
            return Item(ItemKind.PLAN, plan, at)
        case "TodoWrite", {"todos": list(todos)} if all(isinstance(t, dict) for t in todos):
            return checklist(((str(t.get("content")), str(t.get("status"))) for t in todos), at)
        case "TaskCreate", {"subject": str(subject)}:
            return checklist([(subject, "pending")], at)
    return tool_call(block.name.removeprefix("mcp__switchboard__"), block.input, at)


def _end(how: TurnOutcome, memory: Memory, page: Page, at: float, reason: str = "") -> None:
    memory.ending = None
    page.items.append(outcome(how, at, reason))


def _words(content: str | list[Block]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join([block.text for block in content if block.type == "text"])


def _unwrapped(words: str) -> str:
    return _PASTE_MARK.sub("", words).strip("\n")


_LINES = Lines(Record, Memory, _fold)
