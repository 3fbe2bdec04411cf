"""The scripted agent stands in for Claude Code, so both are put through the same session."""

import json
import re
import shlex

import pytest

from tests.rigs.instance import FAKE_AGENT
from tests.rigs.script import SENTENCE
from tests.rigs.waiting import until

EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "StopFailure"]


class Session:
    def __init__(self, instance, command, **more_hooks):
        self._log = instance.root / "hooks"
        self._log.touch()
        note = {"type": "command", "command": f"(cat; echo) >> {shlex.quote(str(self._log))}"}
        hooks = {event: [{"hooks": [note, *more_hooks.get(event, [])]}] for event in EVENTS}
        arguments = [*command[1:], "--settings", json.dumps({"hooks": hooks})]
        self.terminal = instance.terminal(*arguments, program=command[0], cwd=instance.project())
        self._status = instance.home / f".claude/sessions/{self.terminal.process.pid}.json"
        self.terminal.wait_for("? for shortcuts")
        self.wait("idle", "SessionStart")

    def hooks(self):
        return re.findall(r'"hook_event_name": ?"(\w+)"', self._log.read_text())

    def wait(self, status, *hooks):
        """Wait for this status and exactly these hooks since the last wait."""
        until(lambda: self.hooks() == list(hooks), lambda: f"{hooks}, not {self.hooks()}")
        until(lambda: self._status.exists() and f'"{status}"' in self._status.read_text(), status)
        self._log.write_text("")


@pytest.mark.parametrize("command", [FAKE_AGENT, ["claude"]], ids=["fake", "claude"])
def test_hooks_and_status_are_those_of_claude_code(instance, agents, command):
    wake = f"while [ ! -e ~/wake ]; do sleep 0.05; done; echo '{SENTENCE}' >&2; exit 2"
    waiter = {"type": "command", "command": wake, "asyncRewake": True, "rewakeMessage": "Wake:"}
    context = {"type": "command", "command": "cat ~/context 2>/dev/null; rm -f ~/context"}
    session = Session(instance, command, SessionStart=[waiter], UserPromptSubmit=[context])
    terminal = session.terminal
    x, y = terminal.wait_for("❯")
    assert (x, terminal.cell(1, y).data, terminal.cell(2, y).reverse) == (0, "\xa0", True)
    assert terminal.screen.cursor.hidden

    terminal.submit("run true")
    session.wait("idle", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
    terminal.submit("fail 500")
    session.wait("idle", "UserPromptSubmit", "StopFailure")
    terminal.submit("ask 'echo allowed'")
    session.wait("waiting", "UserPromptSubmit", "PreToolUse")
    terminal.answer("Do you want to proceed?", "Escape")
    session.wait("idle")

    added = {"hookEventName": "UserPromptSubmit", "additionalContext": SENTENCE}
    (instance.home / "context").write_text(json.dumps({"hookSpecificOutput": added}))
    terminal.submit("hello")
    terminal.wait_for("Claimed:")
    terminal.type("half typed")
    terminal.wait_for("half typed")
    (instance.home / "wake").touch()
    terminal.wait(lambda: terminal.text.count("Claimed:") == 2)
    assert terminal.find("❯\xa0half typed")


def test_a_hook_can_be_lost_doubled_or_late(instance):
    session = Session(instance, FAKE_AGENT)
    session.terminal.submit("drop Stop then say lost")
    session.terminal.wait_for("● lost")
    session.wait("idle", "UserPromptSubmit")
    session.terminal.submit("double Stop")
    session.wait("idle", "UserPromptSubmit", "Stop", "Stop")
    session.terminal.submit("delay PreToolUse 1 then run true")
    until(lambda: "PreToolUse" in session.hooks())
    assert session.hooks()[1] == "PostToolUse"
