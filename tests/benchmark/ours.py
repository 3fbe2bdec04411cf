"""Switchboard, in navigator mode, with one project for each agent."""

import json
import sys
import time

import psutil

from switchboard.api.requests.backend import BackendStatus
from switchboard.api.requests.frames import FrameStart
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import PromptSend
from switchboard.api.requests.views import ViewEnter, ViewFocus
from tests.benchmark.stage import SIZE, Stage, name, rest
from tests.rigs.instance import BIN

_NEEDS_INPUT = "◆"
_PLACEHOLDER = "No agent is running"


class Ours(Stage):
    def __init__(self, views: int = 1) -> None:
        super().__init__()
        self._views = views

    def start(self, agents: int) -> None:
        """Each view has a terminal attached. `terminal` is that of the first."""
        instance, call, views = self.instance, self.instance.api.call, self._views
        for agent in range(agents):
            call(ProjectAdd(path=str(instance.project(name(agent)))))
            if agent < views:
                call(ViewEnter(project=name(agent)))
            else:
                call(ViewFocus(view=name(0), frame=name(agent)))
            call(FrameStart(frame=name(agent)))
            call(PromptSend(frame=name(agent), text="Hello"))  # its claim is a tool call
        instance.wait_status(lambda s: all("Claimed" in f["line"] for f in s["frames"]))
        call(ViewFocus(view=name(0), frame=name(0)))
        for view in reversed(range(views)):
            self.terminal = instance.terminal("view", "enter", "--view", name(view), **SIZE)
            self.terminal.wait(lambda view=view: self.shows(view) and self.terminal.find("▌"))

    def switch(self) -> float:
        self.shown = 1 - self.shown
        return self.keystroke("\x1bj" if self.shown else "\x1bk", lambda: self.shows(self.shown))

    def badge(self) -> float:
        ask = self.held_question()
        rest()
        row = f"{_NEEDS_INPUT} {name(self.shown)}"
        seen = self.terminal.moment(lambda: row in self.terminal.text, ask)
        self.terminal.answer("Do you want")
        self.instance.wait_frame(name(self.shown), status="ready")
        self.terminal.wait_gone(row)
        return seen - self.mark("asking")

    def enter(self) -> float:
        return self.opening("view", "enter", "--view", name(0), texts=["? for shortcuts"])

    def enter_cold(self) -> float:
        """Until the sidebar is drawn too, beside the placeholder."""
        self.instance.run("backend", "stop", "--all")
        time.sleep(0.3)
        return self.opening(self.instance.trusted[0], texts=[_PLACEHOLDER, f"▌○ {name(0)}"])

    def push_and_return(self) -> tuple[float, float]:
        """Each from the end of a turn. The prompts are queued, since typing holds a move back."""
        instance, parent = self.instance, self.instance.frame(name(self.shown))
        parents = f"session {parent['session'][:8]}"

        def move(frame: str, steps: str, to_parent: bool) -> float:
            def there():
                text = self.terminal.text
                return "· session" in text and (parents in text) == to_parent

            rest()
            self.forget_marks()
            send = PromptSend(frame=frame, text=f"[[{steps} then slow 0.1]]")
            return self.terminal.moment(there, lambda: instance.api.call(send)) - self.mark("idle")

        pushed = move(parent["id"], "push Child", False)
        pushed -= self.mark("drawing") - self.mark("starting")
        self.terminal.wait_for("Claimed")
        child = instance.wait_status(
            lambda s: next((f for f in s["frames"] if f["parent"] and f["status"] == "ready"), None)
        )
        returned = move(child["id"], "complete", True)
        instance.wait_status(lambda s: not any(f["parent"] for f in s["frames"]))
        instance.run("frame", "wait", "--frame", parent["id"])
        return pushed, returned

    def hook(self) -> float:
        """A tool hook, run as the agent runs it. That of a sub-agent opens no turn."""
        frame = self.instance.frame(name(0))
        words = psutil.Process(frame["pid"]).cmdline()
        settings = json.loads(words[words.index("--settings") + 1])
        command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        event = {"hook_event_name": "PreToolUse", "session_id": frame["session"], "agent_id": "a"}
        event |= {"tool_name": "Read", "tool_input": {"file_path": "README.md"}}
        return self.running("/bin/sh", "-c", command, input=json.dumps(event))

    def status(self) -> float:
        return self.running(BIN / "swbctl", "status", "--json")

    def python(self) -> float:
        return self.running(sys.executable, "-c", "pass")

    def bytes_read_in_turn(self, lines: int) -> float:
        """By the backend, and by the git commands with which it counts changed lines."""
        backend = psutil.Process(self.instance.api.call(BackendStatus()).pid)
        time.sleep(1.5)
        before = backend.io_counters().read_chars
        self.flood(lines)
        time.sleep(1.5)
        return backend.io_counters().read_chars - before
