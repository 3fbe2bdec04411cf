"""The conformance suite runs each test on every provider of the table that can do the thing."""

import json
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from switchboard.processes import command_line, has_work
from switchboard.providers.table import PROVIDERS
from tests.rigs.agents import RIGS
from tests.rigs.waiting import until


@dataclass(frozen=True)
class Manner:
    """How a person works one program."""

    question: str  # on the screen while it asks for a permission
    new_conversation: str
    config: list[str]  # the user's files, below their home
    memory: str  # the file of the project's own instructions
    interrupt: list[str] = field(default_factory=lambda: ["Escape"])
    by_hand: bool = False  # after a paste, nothing shows when Enter stops being a part of it
    wakes: bool = True  # it can be given a turn while its box holds a draft
    worktree_question: str = ""  # what it asks in a worktree of a trusted repository


MANNERS = {
    "claude": Manner("Do you want to proceed?", "/clear", [".claude/settings.json"], "CLAUDE.md"),
    "codex": Manner("Would you like to run", "/clear", [".codex/config.toml"], "AGENTS.md"),
    "gemini": Manner(
        "Allow execution of",
        "/clear",
        [".gemini/settings.json", ".gemini/policies", ".gemini/extensions"],
        "GEMINI.md",
        by_hand=True,
        wakes=False,
        worktree_question="Do you trust the files in this folder?",
    ),
    "opencode": Manner(
        "Permission required",
        "/new",
        [".config/opencode/opencode.json", ".config/opencode/plugins"],
        "AGENTS.md",
        interrupt=["Escape", "Escape"],
    ),
}


def _contents(path: Path):
    if path.is_file():
        return path.read_text().partition("\n[tui]")[0]  # Codex adds that, of its own accord
    return path.exists() and os.listdir(path)


class Seat:
    """A person at a terminal, with one provider's agent in the workspace `shop`."""

    HOUSE_RULE = "Prices are kept in cents."

    def __init__(self, instance, agents, kind: str) -> None:
        self.instance, self.agents, self.kind, self.manner = instance, agents, kind, MANNERS[kind]
        agents.use(kind)
        self.folder = instance.project("shop", {self.manner.memory: self.HOUSE_RULE})
        self.config_before = self.config()
        self.terminal = instance.terminal("start", cwd=self.folder, columns=140, rows=40)
        instance.wait_frame("shop", status="ready")

    def submit(self, prompt: str) -> None:
        self.terminal.fill(prompt, by_hand=self.manner.by_hand)
        if self.manner.by_hand:
            self.wait_rest()
        self.terminal.press("Enter")

    def wait_rest(self) -> None:
        """Gemini CLI echoes a key before its handlers know of it, and an Enter within 30 ms of
        one is a part of a paste."""
        own = [
            each.pid for each in self.instance.processes() if self.kind in command_line(each.pid)
        ]
        for _ in range(3):
            time.sleep(0.04)
            until(lambda: not any(map(has_work, own)), "the agent to rest")

    def turn(self, prompt: str, shows: str, frame="shop") -> dict:
        self.submit(prompt)
        self.terminal.wait_for(shows)
        return self.ended(frame)

    def ended(self, frame="shop") -> dict:
        waited = self.instance.json("frame", "wait", "--frame", frame)
        answer = waited["answer"] and waited["answer"].strip()
        return {"status": waited["status"], "outcome": waited["outcome"], "answer": answer}

    def wait_prompt(self, prompt: str):
        """The first request to the model in the turn that this prompt began."""

        def first():
            asks = (a for a in self.agents.asks if "".join(a.prompts[-1:]).startswith(prompt))
            return next(asks, None)

        return until(first, prompt)

    def wait_line(self, status: str, text: str) -> None:
        def shown(now):
            return now["frames"][0]["status"] == status and text in now["frames"][0]["line"]

        self.instance.wait_status(shown, f"{status} with {text!r}")

    def interrupt(self) -> None:
        for key in self.manner.interrupt:
            self.terminal.press(key)
            time.sleep(0.2)  # or the two would be read as one Alt+Escape

    def config(self) -> dict:
        paths = (self.instance.home / name for name in self.manner.config)
        return {str(path): _contents(path) for path in paths}

    def wait_log(self, *wanted: tuple[str, str], frame="shop") -> None:
        def log():
            return self.instance.json("frame", "log", "--frame", frame)

        def in_order():
            items = iter(log())
            return all(
                any(item["kind"] == kind and text in item["text"] for item in items)
                for kind, text in wanted
            )

        until(in_order, lambda: f"{wanted} in {json.dumps(log(), indent=1)}")


@pytest.fixture(params=[kind for kind, provider in PROVIDERS.items() if provider.has_tools])
def seat(request, instance, agents) -> Seat:
    assert request.param in RIGS.keys() & MANNERS.keys(), "it needs a rig, and a row of MANNERS"
    return Seat(instance, agents, request.param)
