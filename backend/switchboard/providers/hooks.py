"""The hook events that Claude Code and Codex have in common."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from switchboard.model.activity import Command, Event, EventKind, TurnOutcome
from switchboard.model.payloads import SENTENCE
from switchboard.providers.base import SERVER
from switchboard.text import one_line

T = TypeVar("T")

_OWN_TOOLS = f"mcp__{SERVER}__"
_TELLING = "command", "file_path", "path", "pattern", "url", "query", "title", "description"
_KINDS = {
    "SessionStart": EventKind.SESSION,
    "UserPromptSubmit": EventKind.PROMPT,
    "PreToolUse": EventKind.TOOL,
    "PostToolUse": EventKind.TOOL_DONE,
    "PostToolUseFailure": EventKind.TOOL_DONE,
    "PermissionRequest": EventKind.QUESTION,
    "SubagentStart": EventKind.SUB_AGENT,
}
_ENDINGS = {
    "Stop": TurnOutcome.COMPLETED,
    "StopFailure": TurnOutcome.FAILED,
    "Interrupt": TurnOutcome.INTERRUPTED,
}


class Task(Struct):
    id: str
    description: str = ""
    command: str = ""


class Hook(Struct):
    hook_event_name: str
    session_id: str
    transcript_path: str | None = None
    prompt_id: str | None = None
    turn_id: str | None = None
    agent_id: str | None = None
    source: str = ""
    prompt: str = ""
    tool_name: str = ""
    tool_input: Any = None
    tool_use_id: str = ""
    tool_response: Any = None
    last_assistant_message: str | None = None
    background_tasks: list[Task] | None = None


def decode(raw: bytes) -> Hook | None:
    return parse(raw, Hook)


def parse(raw: bytes, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(raw, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def event(hook: Hook, at: float, pid: int | None) -> Event | None:
    outcome = _ENDINGS.get(hook.hook_event_name)
    kind = EventKind.ENDING if outcome else _KINDS.get(hook.hook_event_name)
    if not kind or not hook.session_id:
        return None
    turn = hook.prompt_id or hook.turn_id or ""
    common = Event(kind, at, hook.session_id, hook.transcript_path, turn, pid=pid)
    if hook.agent_id or kind is EventKind.SUB_AGENT:
        asking = _tool_line(hook) if kind is EventKind.QUESTION else ""
        return replace(common, kind=EventKind.SUB_AGENT, text=asking)
    match kind:
        case EventKind.SESSION:
            return replace(common, resumed=hook.source in ("resume", "compact"))
        case EventKind.PROMPT:
            return replace(common, text=SENTENCE if SENTENCE in hook.prompt else _prompt_line(hook))
        case EventKind.ENDING:
            tasks = hook.background_tasks
            left = None if tasks is None else tuple(map(_command, tasks))
            text = hook.last_assistant_message or ""
            return replace(common, outcome=outcome, text=text, background=left)
    return replace(
        common,
        text=_tool_line(hook),
        call=hook.tool_use_id,
        own_tool=hook.tool_name.startswith(_OWN_TOOLS),
        command=hook.tool_name == "Bash",
    )


def _command(task: Task) -> Command:
    return Command(task.id, one_line(task.command or task.description, 80))


def _prompt_line(hook: Hook) -> str:
    automatic = hook.prompt.startswith("<task-notification>")
    return "Looking at a finished background task" if automatic else one_line(hook.prompt)


def _tool_line(hook: Hook) -> str:
    return tool_line(hook.tool_name.removeprefix(_OWN_TOOLS), hook.tool_input)


def tool_line(name: str, arguments: object) -> str:
    given = arguments if isinstance(arguments, dict) else {}
    match given.get("questions"):
        case [{"question": str(question)}, *_]:
            return one_line(question)
    about = next((given[name] for name in _TELLING if isinstance(given.get(name), str)), "")
    return one_line(f"{name}: {about}" if about else name)
