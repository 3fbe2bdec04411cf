"""Claude Code."""

import json
import os
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
from msgspec.structs import replace

from switchboard.errors import BadInput
from switchboard.model.activity import (
    Activity,
    Command,
    Event,
    EventKind,
    Pulse,
    Reading,
    TurnOutcome,
)
from switchboard.model.callers import Environment
from switchboard.model.frames import Session
from switchboard.model.launches import Launch
from switchboard.model.payloads import CLAIM_TOOL, WAIT_TOOL
from switchboard.model.views import Capture
from switchboard.providers import hooks, screens
from switchboard.providers.base import (
    CAPABILITY,
    SERVER,
    Belongings,
    Box,
    Invocation,
    Plan,
    Provider,
    Signs,
)
from switchboard.relay.folder import HookMode

_HOOKS = {
    "SessionStart": HookMode.START,
    "UserPromptSubmit": HookMode.PROMPT,
    **dict.fromkeys(("PreToolUse", "PermissionRequest", "Stop", "StopFailure"), HookMode.RECORD),
}
_WAITER = {
    "asyncRewake": True,
    "timeout": 2_000_000,  # just under the longest timer that JavaScript has
    "rewakeMessage": "Switchboard:",
    "rewakeSummary": "Message from Switchboard",
}
_PULSES = {"idle": Pulse.IDLE, "shell": Pulse.IDLE, "busy": Pulse.BUSY, "waiting": Pulse.WAITING}
_GUARDED = "settings.json", "CLAUDE.md", "hooks", "commands", "agents", "skills", "plugins"
_UNNAMED = Command("unnamed", "a background command")


class _Status(msgspec.Struct, rename="camel"):
    status: str = ""
    status_updated_at: float = 0
    waiting_for: str | None = None


class Claude(Provider):
    kind = program = "claude"
    label = "Claude Code"
    install = "npm install -g @anthropic-ai/claude-code"
    known_version = "2.1.358"
    needs = "hooks and MCP servers (a managed policy, or `--bare`, can turn them off)"
    trial_variables = {"CLAUDE_CODE_SANDBOXED": "1"}  # noqa: RUF012 (no question of trust)
    config_variables = ("CLAUDE_CONFIG_DIR",)
    session_markers = (
        *("CLAUDECODE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "AI_AGENT"),
        *("CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT"),
        *("CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_MESSAGING_SOCKET"),
        "CLAUDE_CODE_MESSAGING_TOKEN",
    )
    has_tools = takes_control_turns = confirms_claims = can_fork = can_be_read_only = True
    unexplained = TurnOutcome.INTERRUPTED

    def invocation(self, plan: Plan) -> Invocation:
        arguments = list(plan.command)
        # Of each of these flags only the last counts, so the profile's own join ours.
        own_prompt = _take(arguments, "--append-system-prompt")
        own_settings = _take(arguments, "--settings")
        settings = json.dumps(_settings(plan, _loaded(own_settings, plan.checkout)))
        files = {"settings.json": settings} if own_settings else {}  # they may hold secrets
        session = plan.resume.uuid if plan.resume else str(uuid4())
        if plan.fork:
            arguments += ["--resume", plan.fork.uuid, "--fork-session"]
        arguments += ["--resume" if plan.resume else "--session-id", session]
        if plan.read_only:
            arguments += ["--tools", "Read,Grep,Glob"]
        server = _server(plan) | {"alwaysLoad": True, "timeout": 3_700_000}  # for task_wait
        arguments += [
            *("--mcp-config", json.dumps({"mcpServers": {SERVER: server}})),
            *("--settings", plan.folder.file("settings.json") if files else settings),
            *("--append-system-prompt", f"{own_prompt}\n\n{plan.instructions}".strip()),
            *(["--", plan.prompt] if plan.prompt else []),
        ]
        statuses = os.path.join(plan.checkout, _config_folder(plan.environment), "sessions")
        return Invocation(arguments, {"CLAUDE_CODE_TMUX_TRUECOLOR": "1"}, files, session, statuses)

    def belongings(self, environment: Environment) -> Belongings:
        config = _config_folder(environment)
        state = (
            f"{config}/.claude.json" if environment.get("CLAUDE_CONFIG_DIR") else f"{config}.json"
        )
        return Belongings((config,), tuple(f"{config}/{name}" for name in _GUARDED), (state,))

    def event(self, hook: bytes, at: float, pid: int | None) -> Event | None:
        decoded = hooks.decode(hook)
        if not decoded or not (event := hooks.event(decoded, at, pid)):
            return None
        # Only a turn's `Stop` lists its background commands, and Esc ends a turn with none.
        given = decoded.tool_input
        if event.kind is EventKind.TOOL and isinstance(given, dict):
            return replace(event, command=event.command and bool(given.get("run_in_background")))
        return event

    def status_file(self, launch: Launch) -> str:
        return _status_file(launch, launch.activity)

    def read(self, launch: Launch, activity: Activity, signs: Signs) -> Reading | None:
        try:
            status = msgspec.json.decode(
                Path(_status_file(launch, activity)).read_bytes(), type=_Status
            )
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None  # it is being rewritten, and that will be heard of
        except OSError:
            return Reading(Pulse.UNKNOWN) if activity.pid else screens.before_start(launch, signs)
        since = status.status_updated_at / 1000
        if not activity.pid and since < launch.created_at:  # an earlier process left it
            return screens.before_start(launch, signs)
        left = (*activity.background, *activity.unfinished) or (_UNNAMED,)
        background = () if status.status == "idle" else activity.background
        if status.status == "shell":
            background = tuple(dict.fromkeys(left))
        pulse = _PULSES.get(status.status, Pulse.UNKNOWN if status.status else Pulse.STARTING)
        return Reading(pulse, since, status.waiting_for or "", background)

    def box(self, launch: Launch, session: Session | None, capture: Capture) -> Box:
        rows = [screens.unstyled(row).rstrip() for row in capture.rows]
        rules = [number for number, row in enumerate(rows) if row.startswith("───")]
        above = max((number for number in rules if number < capture.cursor_y), default=None)
        below = min((number for number in rules if number > capture.cursor_y), default=None)
        if above is None or below is None or not rows[above + 1].startswith(("❯", "!")):
            return Box.UNKNOWN
        if below - above > 2 or capture.cursor_x != 2 or rows[above + 1].startswith("!"):
            return Box.TEXT
        # This hint goes as soon as the box holds anything, even a blank.
        if any("? for shortcuts" in row for row in rows[below:]) and rows[above + 1] == "❯":
            return Box.EMPTY
        suggestion = "\x1b[2m" in capture.rows[above + 1]
        return Box.UNKNOWN if rows[above + 1] == "❯" or suggestion else Box.TEXT

    def from_main_conversation(
        self, launch: Launch, session: Session | None, meta: dict[str, Any]
    ) -> bool:
        return meta.get("claudecode/toolUseId") in launch.activity.calls


def _config_folder(environment: Environment) -> str:
    home = environment.get("HOME") or os.path.expanduser("~")
    return environment.get("CLAUDE_CONFIG_DIR") or os.path.join(home, ".claude")


def _server(plan: Plan) -> dict[str, object]:
    if plan.tools_command:
        return {"type": "stdio", "command": plan.tools_command[0], "args": plan.tools_command[1:]}
    headers = {"Authorization": f"Bearer ${{{CAPABILITY}}}"}
    return {"type": "http", "url": plan.tools_url, "headers": headers}


def _status_file(launch: Launch, activity: Activity) -> str:
    return os.path.join(launch.status_folder or "", f"{activity.pid or launch.pid}.json")


def _settings(plan: Plan, own: dict[str, Any]) -> dict[str, Any]:
    groups = own.setdefault("hooks", {})
    for name, mode in _HOOKS.items():
        handlers = [_handler(plan, mode)]
        if name in ("SessionStart", "Stop"):
            handlers.append(_handler(plan, HookMode.WAIT) | _WAITER)
        groups.setdefault(name, []).append({"hooks": handlers})
    holding, recording = _handler(plan, HookMode.CALL), _handler(plan, HookMode.RECORD)
    groups["PreToolUse"].append({"matcher": f"mcp__{SERVER}__.*", "hooks": [holding]})
    claimed = {"matcher": f"mcp__{SERVER}__({CLAIM_TOOL}|{WAIT_TOOL})", "hooks": [recording]}
    groups.setdefault("PostToolUse", []).append(claimed)
    own.setdefault("permissions", {}).setdefault("allow", []).append(f"mcp__{SERVER}")
    return own | {"disableAllHooks": False, "disableAgentView": True}


def _handler(plan: Plan, mode: HookMode) -> dict[str, object]:
    """Teammates run in a tmux of their own, with these settings. Our agent is given no TMUX."""
    return {"type": "command", "command": f'[ -n "$TMUX" ] || {plan.hook(mode)}', "timeout": 30}


def _take(arguments: list[str], flag: str) -> str:
    """Remove `flag` and return its value."""
    for place, argument in enumerate(arguments):
        if argument.startswith(f"{flag}="):
            return arguments.pop(place).partition("=")[2]
        if argument == flag and place + 1 < len(arguments):
            del arguments[place]
            return arguments.pop(place)
    return ""


def _loaded(settings: str, checkout: str) -> dict[str, Any]:
    try:
        if settings and not settings.lstrip().startswith("{"):
            settings = Path(checkout, settings).read_text("utf-8-sig")
        return msgspec.json.decode(settings or "{}", type=dict[str, Any])
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise BadInput(
            "bad_profile", f"The profile's --settings cannot be read: {error}.", "Correct them."
        ) from None
