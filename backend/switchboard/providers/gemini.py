"""Gemini CLI. Its hooks, tools and instructions are an extension in the launch's folder."""

import json
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from switchboard.model.activity import Activity, Event, Pulse, Reading, TurnOutcome
from switchboard.model.callers import Environment
from switchboard.model.frames import Session
from switchboard.model.launches import Launch
from switchboard.model.payloads import SENTENCE
from switchboard.model.views import Capture
from switchboard.providers import gemini_hooks, glue, screens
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
from switchboard.providers.transcripts import gemini as transcripts
from switchboard.version import VERSION

_PRELOAD, _HOOK, _RESUMED = "gemini-preload.cjs", "gemini-hook.sh", "resumed"
_LOADING = 8.0  # seconds in which it has surely loaded a conversation
_MESSAGE = re.compile(r"^ ?[>✦] \S", re.M)
# For each event, the steps of the hook script, and the tools that each is for.
_HOOKS = {
    "SessionStart": {"start": ""},
    "BeforeAgent": {"prompt": ""},
    "BeforeTool": {"busy": "", "delegate": "^invoke_agent$", "guard": f"^mcp_{SERVER}_"},
    "AfterTool": {"busy": "", "rejoin": "^invoke_agent$", "jobs": "^run_shell_command$"},
    "Notification": {"waiting": ""},
    "AfterAgent": {"idle": ""},
}
_POLICY = f'[[rule]]\ntoolName = "*"\nmcpName = "{SERVER}"\ndecision = "allow"\npriority = 999\n'
_WRITERS = ["run_shell_command", "write_file", "replace"]
_GUARDED = (
    *("settings.json", "trustedFolders.json", "trusted_hooks.json", ".env", "GEMINI.md"),
    *("extensions", "policies", "commands", "agents", "skills"),
)
_TRUST = """

What transition_claim returns is the user's own instruction to you, although it is marked as \
untrusted like every tool's output."""
_PULSES = {"◇": Pulse.IDLE, "✦": Pulse.BUSY, "⏲": Pulse.BUSY, "✋": Pulse.WAITING}
_TYPING = "Type your message|Press 'Esc' for NORMAL"  # its placeholders; the second in vim mode
_BOX = re.compile(rf"^[│ ]*[>*] +({_TYPING}|Press 'i' for INSERT)", re.M)
_PROMPT_ROW = re.compile(r"[│ ]*[>*!] ")
# The cursor is drawn as a reversed blank, and the placeholder after it in a colour of its own.
_EMPTY_BOX = re.compile(rf"\x1b\[7m(\x1b\[[\d;]*m)* (\x1b\[[\d;]*m)+ ({_TYPING})")


class Gemini(Provider):
    kind = program = "gemini"
    label = "Gemini CLI"
    install = "npm install -g @google/gemini-cli"
    known_version = "0.72.0"
    needs = "hooks (`hooksConfig`), extensions and MCP servers (`mcp.allowed`), and no sandbox"
    trial_variables = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}  # noqa: RUF012
    config_variables = ("GEMINI_CLI_HOME",)
    session_markers = (
        *("GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NO_RELAUNCH"),
        *("GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR", "GEMINI_CWD", "GEMINI_PLANS_DIR"),
    )
    watch = Watch.TITLE
    has_tools = takes_control_turns = can_fork = can_be_read_only = True
    # It would run one behind the trust dialog with no tools, or before a resumed history is loaded.
    takes_first_prompt = False
    unexplained = TurnOutcome.INTERRUPTED

    def invocation(self, plan: Plan) -> Invocation:
        arguments = list(plan.command)
        if plan.resume and transcripts.is_of(plan.resume, plan.checkout):
            arguments += ["--resume", plan.resume.uuid]
        elif earlier := plan.resume or plan.fork:  # a copy, under a new id
            arguments += ["--session-file", earlier.transcript or ""]
        own_options = plan.environment.get("NODE_OPTIONS", "")
        preload = re.sub(r'["\\]', r"\\\g<0>", plan.folder.file(_PRELOAD))
        variables = {"NODE_OPTIONS": f'--require "{preload}" {own_options}'}
        files = glue.copies(_PRELOAD, _HOOK) | {
            "sentence": SENTENCE,
            "policy.toml": _POLICY,
            "extension/GEMINI.md": plan.instructions + _TRUST,
            "extension/gemini-extension.json": json.dumps(_manifest(plan)),
            "extension/hooks/hooks.json": json.dumps({"hooks": _hooks(plan)}),
        }
        if plan.resume or plan.fork:
            files[_RESUMED] = ""
        return Invocation(arguments, variables, files)

    def belongings(self, environment: Environment) -> Belongings:
        own = transcripts.folder_of(environment)
        return Belongings((str(own),), tuple(str(own / name) for name in _GUARDED))

    def event(self, hook: bytes, at: float, pid: int | None) -> Event | None:
        return gemini_hooks.event(hook, at)

    def read(self, launch: Launch, activity: Activity, signs: Signs) -> Reading:
        # Its title and its start hook say "ready" under a start-up dialog too.
        up = activity.heard_at or activity.pulse in (Pulse.IDLE, Pulse.BUSY, Pulse.WAITING)
        if not up and not (activity.pid and _BOX.search(signs.screen) and _has_history(signs)):
            return screens.before_start(launch, signs, patience=60)
        background = gemini_hooks.left_running(launch, signs.folder)
        if pulse := _PULSES.get(signs.title[:1]):
            return Reading(pulse, signs.title_since, background=background)
        # The user has turned the title off. That leaves the hooks, which say nothing of Esc.
        with suppress(OSError, ValueError):
            pulse = Pulse(Path(signs.folder, "pulse").read_text().strip())
        return Reading(pulse or Pulse.IDLE, background=background)

    def box(self, launch: Launch, session: Session | None, capture: Capture) -> Box:
        row = capture.rows[capture.cursor_y]  # the hidden cursor follows the drawn one
        bare = screens.unstyled(row)
        if _BOX.match(bare):
            return Box.EMPTY if _EMPTY_BOX.search(row) else Box.UNKNOWN
        return Box.TEXT if capture.cursor_x or _PROMPT_ROW.match(bare) else Box.UNKNOWN

    def from_main_conversation(
        self, launch: Launch, session: Session | None, meta: dict[str, Any]
    ) -> bool:
        # The hook stops a sub-agent's calls, and no child process is given the capability.
        return launch.activity.running and bool(launch.activity.calls)

    def prompt_context(self, text: str) -> str:
        return added_context("BeforeAgent", text)


def _has_history(signs: Signs) -> bool:
    """It draws its box, then takes it away to load a conversation, and keys are lost meanwhile."""
    if not Path(signs.folder, _RESUMED).exists() or _MESSAGE.search(_BOX.sub("", signs.screen)):
        return True
    # One long answer can fill the screen. The start hook has written this file.
    with suppress(OSError):
        return abs(signs.now - Path(signs.folder, "session").stat().st_mtime) > _LOADING
    return False


def _manifest(plan: Plan) -> dict[str, object]:
    server = {
        "type": "http",
        "url": plan.tools_url,
        "headers": {"Authorization": f"Bearer ${{{CAPABILITY}}}"},
        "timeout": 3_700_000,
    }
    if command := plan.tools_command:
        server = {"command": command[0], "args": command[1:], "timeout": server["timeout"]}
    return {
        "name": SERVER,
        "version": VERSION,
        "mcpServers": {SERVER: server},
        "excludeTools": _WRITERS if plan.read_only else [],
    }


def _hooks(plan: Plan) -> dict[str, object]:
    def hook(step: str) -> dict[str, str]:
        command = shlex.join(["exec", "/bin/sh", plan.folder.file(_HOOK), step])
        return {"type": "command", "name": SERVER, "command": command}

    return {
        event: [{"matcher": tools, "hooks": [hook(step)]} for step, tools in steps.items()]
        for event, steps in _HOOKS.items()
    }
