"""OpenCode. A plugin in the launch's folder gives it our tools, and reports its turns."""

import json
import os
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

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
from switchboard.model.views import Capture
from switchboard.providers import glue, hooks, screens
from switchboard.providers.base import SERVER, Belongings, Box, Invocation, Plan, Provider, Signs
from switchboard.providers.transcripts import opencode as transcripts
from switchboard.text import one_line

_PLUGIN = "opencode-plugin.js"
_STATUS = "status.json"
_CONFIG = "OPENCODE_CONFIG_CONTENT"
_READER = "switchboard-read-only"
_READING_ONLY = {
    "mode": "primary",
    "description": "Reads a checkout that another frame may be writing to",
    "permission": dict.fromkeys(("edit", "bash", "task"), "deny"),
}
# With any plugin, it shows nothing until it has tried to install its plugin library from npm.
_IMPATIENT = {"npm_config_fetch_retries": "0", "npm_config_fetch_timeout": "10000"}
_GUARDED = (
    *("opencode.json", "opencode.jsonc", "config.json", "tui.json", "AGENTS.md", "package.json"),
    "node_modules",
    *(f"{name}{s}" for name in ("plugin", "tool", "agent", "command", "skill") for s in ("", "s")),
)
_BOX_FOOT = "╹"
_NO_CONVERSATION = "Ask anything…"  # the placeholder of its first screen


class _Report(Struct):
    kind: EventKind
    session: str
    store: str
    turn: str = ""
    text: str = ""
    tool: str = ""
    arguments: Any = None
    call: str = ""
    resumed: bool = False
    outcome: TurnOutcome | None = None


class _Status(Struct):
    pulse: Pulse
    since: float
    jobs: list[Command]
    given: str = ""  # the conversation that it was asked to resume or fork


class OpenCode(Provider):
    kind = program = "opencode"
    label = "OpenCode"
    install = "npm install -g opencode-ai"
    known_version = "1.19.5"
    needs = "plugins (`--pure` turns them off) and MCP servers"
    config_variables = ("XDG_DATA_HOME", "OPENCODE_DB", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR")
    session_markers = ("OPENCODE", "OPENCODE_PID", "AGENT")
    has_tools = takes_control_turns = can_fork = can_be_read_only = True
    takes_first_prompt = False  # it ignores --prompt beside --session
    unexplained = TurnOutcome.INTERRUPTED
    wake_limit = 25.0  # its first turn loads much of the program

    def invocation(self, plan: Plan) -> Invocation:
        arguments = [*plan.command, *["--agent", _READER] * plan.read_only]
        if earlier := plan.resume or plan.fork:
            arguments += ["--session", earlier.uuid, *["--fork"] * (not plan.resume)]
        variables = {k: v for k, v in _IMPATIENT.items() if k not in plan.environment}
        variables[_CONFIG] = _config(plan)
        launch = {
            "server": SERVER,
            "checkout": os.path.realpath(plan.checkout),
            "url": plan.tools_url,
            "command": plan.tools_command,
            "instructions": plan.instructions,
            "store": transcripts.store(plan.environment),
            "resume": plan.resume and plan.resume.uuid,
            "fork": bool(plan.fork),
            "agent": _flag(arguments, "--agent"),
            "model": _flag(arguments, "--model", "-m"),
            "agents": {_READER: _READING_ONLY} if plan.read_only else {},
        }
        files = glue.copies(_PLUGIN) | {"launch.json": json.dumps(launch)}
        return Invocation(arguments, variables, files)

    def belongings(self, environment: Environment) -> Belongings:
        config = environment.get("XDG_CONFIG_HOME") or Path(environment.get("HOME", "/"), ".config")
        named = map(environment.get, ("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"))
        own = Path(config, "opencode")  # it does not start unless it can write here
        guarded = *(str(own / name) for name in _GUARDED), *filter(None, named)
        return Belongings((str(transcripts.folder_of(environment)), str(own)), guarded)

    def can_resume(self, session: Session) -> bool:
        return transcripts.exists(session)

    def event(self, hook: bytes, at: float, pid: int | None) -> Event | None:
        if not (report := hooks.parse(hook, _Report)):
            return None
        name = report.tool.removeprefix(f"{SERVER}_")
        text = hooks.tool_line(name, report.arguments) if name else one_line(report.text)
        return Event(
            *(report.kind, at, report.session, transcripts.address(report.store, report.session)),
            turn=report.turn,
            text=report.text if report.outcome else text,
            pid=pid,
            call=report.call,
            own_tool=name != report.tool,
            resumed=report.resumed,
            outcome=report.outcome,
        )

    def read(self, launch: Launch, activity: Activity, signs: Signs) -> Reading:
        # The plugin is loaded before there is a screen to type into.
        up = activity.heard_at or activity.pulse in (Pulse.IDLE, Pulse.BUSY, Pulse.WAITING)
        with suppress(OSError, msgspec.DecodeError):
            status = msgspec.json.decode(Path(signs.folder, _STATUS).read_bytes(), type=_Status)
            loading = status.given and f"┃  {_NO_CONVERSATION}" in signs.screen
            if up or (_BOX_FOOT in signs.screen and not loading):
                jobs = tuple(job for job in status.jobs if glue.is_job(launch, job.pid))
                return Reading(status.pulse, status.since, background=jobs)
        return screens.before_start(launch, signs, patience=60)

    def box(self, launch: Launch, session: Session | None, capture: Capture) -> Box:
        """Never EMPTY: the box looks the same in shell mode, and nothing need be typed."""
        rows = [screens.unstyled(row) for row in capture.rows]
        feet = [y for y, row in enumerate(rows) if row.lstrip().startswith(_BOX_FOOT)]
        if not feet or not capture.cursor_visible:
            return Box.UNKNOWN
        edge = rows[feet[-1]].index(_BOX_FOOT)
        width = len(re.split(r"(?<=▀) ", rows[feet[-1]])[0])  # a sidebar may follow
        for row in reversed(rows[: feet[-1] - 1]):  # the row above the foot names the model
            if row[edge : edge + 1] != "┃":
                break
            if (text := row[edge + 1 : width].strip()) and not text.startswith(_NO_CONVERSATION):
                return Box.TEXT
        return Box.UNKNOWN

    def from_main_conversation(
        self, launch: Launch, session: Session | None, meta: dict[str, Any]
    ) -> bool:
        # The plugin stops a sub-agent's calls, and no child process is given the capability.
        return launch.activity.running and bool(launch.activity.calls)

    def prompt_context(self, text: str) -> str:
        return text

    async def has_hooks(self, plan: Plan, activity: Activity) -> bool:
        return plan.folder.has_waiter()  # the plugin has started it


def _config(plan: Plan) -> str:
    """The user's inline config, if they have one, with our plugin added."""
    try:
        config = json.loads(plan.environment.get(_CONFIG) or "{}")
        plugins = [*config.get("plugin", []), Path(plan.folder.file(_PLUGIN)).as_uri()]
    except (ValueError, AttributeError, TypeError):
        raise BadInput(
            "bad_environment",
            f"{_CONFIG} is not a plain JSON object, so Switchboard cannot add its plugin to it.",
            "Remove its comments and trailing commas, or move it to a file in OPENCODE_CONFIG.",
        ) from None
    return json.dumps(config | {"plugin": plugins})


def _flag(arguments: list[str], *names: str) -> str | None:
    """The last value given to an option, as `--name value` or `--name=value`."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    given = [value for name, value in pairwise(words) if name in names]
    return given[-1] if given else None
