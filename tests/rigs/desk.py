"""A person at work in the project `shop`, who speaks to the backend without starting a process."""

import json

import pytest

from switchboard.api.requests.backend import BackendCheck, GetStatus
from switchboard.api.requests.frames import FrameList, FrameStart, FrameWait
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.record import FrameLog
from switchboard.api.requests.tasks import TaskPush
from switchboard.api.requests.views import ViewFocus, ViewList
from switchboard.errors import SwitchboardError
from switchboard.model.payloads import SENTENCE
from tests.rigs.waiting import until


class Desk:
    def __init__(self, instance) -> None:
        self.instance = instance
        self.do = instance.api.call
        self.frame = instance.frame
        self.wait = instance.wait_frame

    def open(self, name="shop") -> dict:
        """A new project in a view of its own, with its agent ready."""
        self.do(ProjectAdd(str(self.instance.project(name))))
        self.do(FrameStart(name))
        return self.wait(name, status="ready")

    def refused(self, request, code: str, status: int | None = None) -> SwitchboardError:
        __tracebackhide__ = True
        with pytest.raises(SwitchboardError) as caught:
            self.do(request)
        assert caught.value.code == code, caught.value
        assert caught.value.remedy
        assert status in (None, caught.value.status)
        return caught.value

    def say(self, frame: str, prompt: str) -> None:
        """Type a prompt into a frame that is shown, and wait until its turn has begun."""
        before = len(self.prompts(frame))
        self.instance.type(frame, prompt)
        until(lambda: len(self.prompts(frame)) > before, f"{frame} to take {prompt!r}")

    def turn(self, frame: str, prompt: str) -> str:
        """The answer to a prompt."""
        self.say(frame, prompt)
        return self.do(FrameWait(frame)).answer

    def tool(self, frame: str, step: str) -> dict:
        """What a tool answers when the agent calls it."""
        return json.loads(self.turn(frame, step).partition(": ")[2])

    def hold(self, frame: str, before="", after="", gate="turn") -> None:
        """Leave the agent in mid-turn until `instance.release(gate)`."""
        holding = f"note holding {gate} then hold {gate}"
        self.say(frame, " then ".join(filter(None, (before, holding, after))))
        until(lambda: f"holding {gate}" in self.texts(frame, "answer"), f"{frame} to hold")

    def child(self, title: str, parent="shop", brief="[[say Begun]]", **options) -> dict:
        """A task that has claimed its brief, and is idle."""
        made = self.do(TaskPush(title, brief, frame=parent, **options))
        self.do(FrameWait(made.id))
        return self.wait(made.id, status="ready", queued=0)

    def show(self, frame: str, view="shop", **options) -> None:
        self.do(ViewFocus(view=view, frame=frame, **options))

    def view(self, name="shop"):
        return next(each for each in self.do(ViewList()) if each.name == name)

    def shown(self, view="shop") -> str:
        """The name of the frame that a view shows, once tmux is seen to agree."""
        found = self.view(view)
        frame = self.frame(found.frame)
        pids = self.instance.tmux("list-panes", "-t", f"={found.id}:", "-F", "#{pane_pid}")
        assert frame["pid"] is None or str(frame["pid"]) in pids.split()
        return frame["name"]

    def takes_input(self, frame: str) -> bool:
        pane = self.instance.pane(frame)
        return self.instance.tmux("display-message", "-p", "-t", pane, "#{pane_input_off}") == "0"

    def agents(self) -> int:
        return len(self.instance.running("--mcp-config"))

    def check(self) -> None:
        __tracebackhide__ = True
        assert self.do(BackendCheck()).problems == []

    def names(self) -> list[str]:
        return [each.name for each in self.do(FrameList(all=True))]

    def recoveries(self) -> list:
        return self.do(GetStatus()).recoveries

    def wait_recovery(self, cause: str) -> dict:
        def only(status):
            found = [each for each in status["recoveries"] if each["cause"] == cause]
            assert len(found) <= 1
            return found and found[0]

        return self.instance.wait_status(only, f"a recovery for {cause}")

    def texts(self, frame: str, kind: str) -> list[str]:
        return [item.text for item in self.do(FrameLog(frame=frame)) if item.kind == kind]

    def prompts(self, frame: str) -> list[str]:
        return self.texts(frame, "prompt")

    def control_turns(self, frame: str) -> int:
        """How often the agent has been given the sentence, by whatever way."""
        session = self.frame(frame)["session"]
        files = self.instance.home.glob(f".claude/projects/*/{session}.jsonl")
        records = (json.loads(line) for file in files for line in file.read_text().splitlines())
        contents = (record["message"]["content"] for record in records if record["type"] == "user")
        return sum(isinstance(content, str) and SENTENCE in content for content in contents)
