"""Gemini CLI's hooks, as `glue/gemini-hook.sh` passes them on."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from switchboard.model.activity import Command, Event, EventKind, TurnOutcome
from switchboard.model.launches import Launch
from switchboard.providers import glue, hooks
from switchboard.providers.base import SERVER
from switchboard.text import one_line

_OWN_TOOLS = f"mcp_{SERVER}_"
_NO_ANSWER = "[no response text]"  # all that shows of an API error
_JOBS = re.compile(
    r"(?:^Command moved to background \(PID: (\d+)\).*|^Background PIDs: ([\d, ]+))"
    r"(?:\nProcess Group PGID: \d+)?(?:\n</untrusted_context>)?\Z",
    re.M,
)


class _Response(Struct):
    llmContent: Any = None


class _Hook(Struct):
    hook_event_name: str
    session_id: str
    timestamp: str = ""
    transcript_path: str = ""
    source: str = ""
    prompt: str = ""
    prompt_response: str = ""
    tool_name: str = ""
    tool_input: dict[str, Any] = {}
    tool_response: _Response | None = None
    details: dict[str, Any] = {}


class _Passed(Struct):
    pid: int
    turn: str
    binds: bool  # it is passed on only for its session
    hook: _Hook


def event(raw: bytes, at: float) -> Event | None:
    if not (passed := hooks.parse(raw, _Passed)):
        return None
    hook = passed.hook
    common = Event(EventKind.TOOL, at, hook.session_id, turn=passed.turn, pid=passed.pid)
    match "SessionStart" if passed.binds else hook.hook_event_name:
        case "SessionStart":
            resumed = hook.source not in ("startup", "clear")
            transcript = _fullest(hook) if resumed else hook.transcript_path
            return replace(common, kind=EventKind.SESSION, transcript=transcript, resumed=resumed)
        case "BeforeAgent":
            return replace(common, kind=EventKind.PROMPT, text=one_line(hook.prompt))
        case "BeforeTool":
            text = hooks.tool_line(hook.tool_name.removeprefix(_OWN_TOOLS), hook.tool_input)
            own = hook.tool_name.startswith(_OWN_TOOLS)
            return replace(common, text=text, call=hook.timestamp, own_tool=own)
        case "AfterTool":
            return replace(common, kind=EventKind.TOOL_DONE)
        case "Notification":
            text = hooks.tool_line(str(hook.details.get("title", "")), hook.details)
            return replace(common, kind=EventKind.QUESTION, text=text)
        case "AfterAgent" if hook.prompt_response == _NO_ANSWER:
            return replace(common, kind=EventKind.ENDING, outcome=TurnOutcome.FAILED)
        case "AfterAgent":
            ended = replace(common, kind=EventKind.ENDING, outcome=TurnOutcome.COMPLETED)
            return replace(ended, text=hook.prompt_response)
    return None


def left_running(launch: Launch, folder: str) -> tuple[Command, ...]:
    """The live processes that the shell results kept in `folder` name."""
    commands = []
    for path in Path(folder).glob("job-*"):
        with suppress(OSError, msgspec.DecodeError):
            hook = msgspec.json.decode(path.read_bytes(), type=_Hook)
            named = _JOBS.search(str(hook.tool_response and hook.tool_response.llmContent))
            pids = map(int, re.findall(r"\d+", named[1] or named[2])) if named else ()
            text = one_line(str(hook.tool_input.get("command", "")), 80)
            if live := [pid for pid in pids if glue.is_job(launch, pid)]:
                commands += [Command(f"{path.name}:{pid}", text, pid) for pid in live]
            else:
                path.unlink()  # before another process takes the id
    return tuple(commands)


def _fullest(hook: _Hook) -> str:
    """On a resume the hook names a new, empty file, and the conversation goes on in the old."""
    named = Path(hook.transcript_path)
    with suppress(OSError, ValueError):
        files = named.parent.glob(f"session-*-{hook.session_id[:8]}.jsonl")
        named = max(files, key=lambda file: (file != named, file.stat().st_size))
    return str(named)
