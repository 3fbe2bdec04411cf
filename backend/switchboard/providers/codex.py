"""Codex CLI."""

import asyncio
import json
import os
import re
import tomllib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from switchboard import processes
from switchboard.model.activity import Activity, Command, Event, Pulse, Reading, TurnOutcome
from switchboard.model.callers import Environment
from switchboard.model.frames import Session
from switchboard.model.launches import Launch
from switchboard.model.payloads import SENTENCE
from switchboard.model.views import Capture
from switchboard.providers import codex_hooks, hooks, screens
from switchboard.providers.base import (
    CAPABILITY,
    SERVER,
    Belongings,
    Box,
    Invocation,
    Plan,
    Provider,
    Signs,
    Watch,
    added_context,
)
from switchboard.relay.folder import GREETING, HookMode, LaunchFolder
from switchboard.text import one_line

_HOOKS = {
    "SessionStart": HookMode.START,
    "UserPromptSubmit": HookMode.PROMPT,
    **dict.fromkeys(("PreToolUse", "PostToolUse", "PermissionRequest"), HookMode.RECORD),
    **dict.fromkeys(("Stop", "Interrupt", "SubagentStart"), HookMode.RECORD),
}
_TITLE = re.compile(r"\W*(Ready|Starting|Action Required|[A-Z]\w+ing)\b(?:.*\| ([0-9a-f-]{20,}))?")
_PULSES = {"Ready": Pulse.IDLE, "Starting": Pulse.STARTING, "Action Required": Pulse.WAITING}
_LOCKED = "open in another app"
_EMPTY_BOX = re.compile(r"\x1b\[(\d+;)*2m(\x1b\[[\d;]*m)*Ask Codex to do anything")


class Codex(Provider):
    kind = program = "codex"
    label = "Codex"
    install = "npm install -g @openai/codex"
    known_version = "0.177.4"
    needs = "hooks (`features.hooks`) and MCP servers"
    config_variables = ("CODEX_HOME",)
    session_markers = (
        *("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_CI"),
        *("CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"),
    )
    watch = Watch.TITLE
    has_tools = takes_control_turns = confirms_claims = can_fork = can_be_read_only = True
    unexplained = TurnOutcome.FAILED
    wake_limit = 25.0  # it looks at its queue every ten seconds

    def invocation(self, plan: Plan) -> Invocation:
        earlier = plan.resume or plan.fork
        verb = ["resume" if plan.resume else "fork"] if earlier else []
        arguments = [*plan.command, *verb, "--no-daemon", "-C", plan.checkout]
        if plan.read_only:
            arguments += ["-s", "read-only", "-a", "never"]
        arguments += _options(plan)
        arguments += filter(None, (earlier.uuid if earlier else None, plan.prompt))
        # Not `developer_instructions`, which would replace the user's own.
        greeting = added_context("SessionStart", plan.instructions)
        return Invocation(arguments, files={GREETING: greeting})

    def belongings(self, environment: Environment) -> Belongings:
        home = _home(environment)
        guarded = "hooks.json", "AGENTS.md", "rules", "prompts"
        return Belongings(
            (home,), tuple(f"{home}/{name}" for name in guarded), (f"{home}/config.toml",)
        )

    def event(self, hook: bytes, at: float, pid: int | None) -> Event | None:
        decoded = hooks.decode(hook)
        if not decoded or not (event := hooks.event(decoded, at, pid)):
            return None
        if not decoded.agent_id and _is_side_chat(decoded.transcript_path):
            return None
        return event

    def read(self, launch: Launch, activity: Activity, signs: Signs) -> Reading:
        if not (title := _TITLE.match(signs.title)):
            return screens.before_start(launch, signs)
        pulse = _PULSES.get(title[1], Pulse.BUSY)
        if pulse is Pulse.IDLE and not activity.pid and (early := _not_up(launch, signs, title[2])):
            return replace(early, since=signs.title_since)
        background = activity.background
        if pulse is Pulse.IDLE and (background or activity.unfinished):
            background = _left_running(signs.inside or launch.pid)
        return Reading(pulse, signs.title_since, background=background)

    def box(self, launch: Launch, session: Session | None, capture: Capture) -> Box:
        row = capture.rows[capture.cursor_y]
        bare = screens.unstyled(row).rstrip()
        if not capture.cursor_visible:
            return Box.UNKNOWN
        if capture.cursor_x != 2 or not _EMPTY_BOX.search(row):
            dim = "\x1b[2m" in row  # a placeholder that is cut short, or not the one we know
            return Box.UNKNOWN if capture.cursor_x == 2 and dim else Box.TEXT
        # The box looks the same over a sub-agent's thread, which would get the text.
        title = _TITLE.match(capture.title)
        ours = title and title[2] and (not session or session.uuid.startswith(title[2]))
        safe = ours and bare == "› Ask Codex to do anything" and not launch.activity.had_sub_agents
        return Box.EMPTY if safe else Box.UNKNOWN

    def can_wake(self, launch: Launch, session: Session | None, folder: LaunchFolder) -> bool:
        # After Esc the queue is held until the user's next turn has ended.
        paused = launch.activity.outcome is TurnOutcome.INTERRUPTED
        return bool(session and session.used) and not paused

    async def wake(
        self,
        turn: str,
        program: str,
        session: Session | None,
        folder: LaunchFolder,
        environment: Environment,
    ) -> None:
        assert session
        process = await asyncio.create_subprocess_exec(
            *(program, "queue", "--thread", session.uuid, "--message", SENTENCE),
            env=environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        await process.wait()

    def from_main_conversation(
        self, launch: Launch, session: Session | None, meta: dict[str, Any]
    ) -> bool:
        return bool(session and meta.get("threadId") == session.uuid)

    async def has_hooks(self, plan: Plan, activity: Activity) -> bool:
        server = [*plan.command, "app-server", *_options(plan)]
        commands = await codex_hooks.trusted(server, plan.checkout, plan.environment)
        return sum(map(commands.count, set(map(plan.hook, _HOOKS.values())))) == len(_HOOKS)


def _not_up(launch: Launch, signs: Signs, thread: str | None) -> Reading | None:
    """Its title says Ready before it has a thread, and over one that another Codex has locked."""
    if not thread:
        return screens.before_start(launch, signs)
    if signs.gated and _LOCKED in signs.screen:
        return Reading(Pulse.DIALOG, detail="Its conversation is open in another program")
    return Reading(Pulse.STARTING) if signs.gated and launch.left_to_connect(signs.now) else None


def _options(plan: Plan) -> list[str]:
    return [w for name, value in _overrides(plan).items() for w in ("-c", f"{name}={_toml(value)}")]


def _overrides(plan: Plan) -> dict[str, object]:
    overrides: dict[str, object] = {}
    trusted = {}
    for name, mode in _HOOKS.items():
        timeout = 3 if name == "Interrupt" else 30  # Codex caps that one, and hashes the cap
        handler = {"command": plan.hook(mode), "timeout": timeout, "type": "command"}
        overrides[f"hooks.{name}"] = [{"hooks": [handler]}]
        key = re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
        identity = {"event_name": key, "hooks": [{"async": False, **handler}]}
        text = json.dumps(identity, separators=(",", ":"), ensure_ascii=False)
        digest = f"sha256:{sha256(text.encode()).hexdigest()}"
        trusted[f"/<session-flags>/config.toml:{key}:0:0"] = {"trusted_hash": digest}
    return overrides | {
        "hooks.state": trusted,
        f"mcp_servers.{SERVER}": {
            **_server(plan),
            "required": True,
            "default_tools_approval_mode": "approve",
            "omit_tools_from": ["deferred"],
            "tool_timeout_sec": 3700,
        },
        "shell_environment_policy.exclude": [*_users_exclusions(plan.environment), CAPABILITY],
        "tui.terminal_title": ["activity", "run-state", "thread-id"],
    }


def _server(plan: Plan) -> dict[str, object]:
    if plan.tools_command:
        return {"command": plan.tools_command[0], "args": list(plan.tools_command[1:])}
    return {"url": plan.tools_url, "bearer_token_env_var": CAPABILITY}


def _home(environment: Environment) -> str:
    return environment.get("CODEX_HOME") or os.path.join(environment.get("HOME", ""), ".codex")


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _users_exclusions(environment: Environment) -> list[str]:
    """Ours would replace them, and so show the agent's shell what the user hid from it."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        config = tomllib.loads(Path(_home(environment), "config.toml").read_text("utf-8-sig"))
        return list(config["shell_environment_policy"]["exclude"])
    return []


def _is_side_chat(rollout: str | None) -> bool:
    if not rollout:
        return True
    with suppress(OSError, ValueError, KeyError, TypeError), open(rollout, "rb") as file:
        return bool(json.loads(file.readline(1 << 20))["payload"]["thread_source"] != "user")
    return False


def _left_running(agent: int) -> tuple[Command, ...]:
    """No hook reports the end of a background command, so look for its process."""
    commands = {
        pid: Command(f"{pid}:{born}", one_line(_without_shell(pid), 80), pid)
        for pid in processes.descendants(agent)
        if "CODEX_THREAD_ID" in processes.environment(pid) and (born := processes.birth(pid))
    }
    return tuple(each for pid, each in commands.items() if processes.parent(pid) not in commands)


def _without_shell(pid: int) -> str:
    """Codex wraps a command in shells, some with scripts of its own."""
    return re.sub(r"(?s)^.*\b\w*sh'? -l?c ", "", processes.command_line(pid), count=1).strip("'")
