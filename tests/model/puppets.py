"""Agents with no mind of their own: a pane that shows an empty box, and strings that a test pulls.

They give the hooks, status and tool calls that Claude Code would, in any order a test likes.
"""

import http.client
import json
import os
import time
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path

import psutil

from switchboard.model.payloads import SENTENCE
from tests.rigs.holder import LIST, Holder, calling

# It keeps its arguments, and whatever is typed into it.
COMMAND = [
    *("sh", "-c"),
    r"""stty -echo; printf '───\n❯\n───\n? for shortcuts\033[2;3H'; cat >>"$HOME/typed-$$"; :""",
    "puppet",
]
_numbers = count(1)


class Puppet:
    def __init__(self, home: Path, pid: int) -> None:
        """Raises unless that process has become a puppet."""
        words = psutil.Process(pid).cmdline()
        after = dict(pairwise(words))
        self.session = after.get("--resume") or after["--session-id"]
        hook = json.loads(after["--settings"])["hooks"]["Stop"][0]["hooks"][0]["command"]
        self.pid, self.turn, self.late = pid, None, []
        self._home, self._folder = home, Path(hook.split()[-2]).parent
        self._holder = Holder(pid)
        self._first_prompt = words[-1] == SENTENCE
        self._taken = 0
        self._transcript = home / f"{self.session}.jsonl"
        self.report("idle")
        self.hook("SessionStart", source="resume" if "--resume" in after else "startup")
        self._post(LIST)

    @property
    def typed(self) -> list[str]:
        path = self._home / f"typed-{self.pid}"
        return path.read_text().split("\n")[:-1] if path.exists() else []

    @property
    def asked(self) -> bool:
        """Whether it has been given the sentence, and has not yet acted on it."""
        return self._first_prompt + len(self.typed) > self._taken

    def begin(self, fault: str | None = None) -> None:
        prompt = SENTENCE if self.asked else "A prompt"
        self._taken += self.asked
        self.turn = f"turn {next(_numbers)}"
        self._transcript.touch()
        self.report("busy")
        self.hook("UserPromptSubmit", fault, prompt=prompt)

    def end(self, event: str | None = "Stop", fault: str | None = None) -> None:
        if event:
            self.hook(event, fault, last_assistant_message="An answer", background_tasks=[])
        self.turn = None
        self.report("idle")

    def call(self, tool: str, **arguments) -> dict | None:
        """None if the backend died under it."""
        call = f"call {next(_numbers)}"
        use = {"tool_name": f"mcp__switchboard__{tool}", "tool_use_id": call}
        self.hook("PreToolUse", **use)
        result = self._post(calling(tool, arguments, **{"claudecode/toolUseId": call}))
        if result and not result.get("isError"):
            self.hook("PostToolUse", **use)
        return result and json.loads(result["content"][0]["text"])

    def hook(self, event: str, fault: str | None = None, **fields) -> None:
        fields |= {"hook_event_name": event, "session_id": self.session, "prompt_id": self.turn}
        fields["transcript_path"] = str(self._transcript)
        if fault == "late":
            self.late.append(fields)
        for _ in range({None: 1, "doubled": 2}.get(fault, 0)):
            self.journal(fields)

    def journal(self, fields: dict) -> None:
        name = next(_numbers)
        with suppress(FileNotFoundError):  # its launch has ended
            (self._folder / f"events/{name}").write_text(json.dumps(fields))
            with open(self._folder / "journal", "a") as journal:
                journal.write(f"{name} {self.pid}\n")
            os.write(nudge := os.open(self._folder / "nudge", os.O_RDWR | os.O_NONBLOCK), b"\n")
            os.close(nudge)

    def report(self, status: str) -> None:
        fields = {"status": status, "statusUpdatedAt": time.time() * 1000 + 10}
        (self._home / f".claude/sessions/{self.pid}.json").write_text(json.dumps(fields))

    def _post(self, message: dict) -> dict | None:
        with suppress(ConnectionError, http.client.HTTPException):
            return json.loads(self._holder.post(message)[1]).get("result")
        return None
