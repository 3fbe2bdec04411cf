"""The files that Claude Code keeps of a conversation: its transcript and its status."""

import json
import os
import re
import time
from typing import Any

Json = dict[str, Any]
FOLDER = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
STATUS_FILE = os.path.join(FOLDER, "sessions", f"{os.getpid()}.json")


def new_id() -> str:
    """A version 4 UUID, without the time that importing `uuid` takes."""
    digits = os.urandom(15).hex()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-a{digits[15:18]}-{digits[18:]}"


class Conversation:
    def __init__(self, session: str) -> None:
        self.session = session
        self.turn = ""
        self._last: str | None = None
        projects, name = os.path.join(FOLDER, "projects"), f"{session}.jsonl"
        here = re.sub(r"[^A-Za-z0-9]", "-", os.getcwd())[:200]
        others = os.listdir(projects) if os.path.isdir(projects) else []
        places = [os.path.join(projects, folder, name) for folder in (here, *others)]
        self.transcript = next(filter(os.path.exists, places), places[0])

    @property
    def used(self) -> bool:
        return os.path.exists(self.transcript)

    def records(self) -> list[Json]:
        with open(self.transcript, encoding="utf-8") as file:
            return [json.loads(line) for line in file]

    def copy(self, other: "Conversation") -> None:
        for record in other.records():
            self._append(record)

    def add(self, role: str, content: str | list[Json], **fields: Any) -> None:
        message: Json = {"role": role, "content": content}
        if role == "assistant":
            usage = {"input_tokens": 1200, "output_tokens": len(str(content)) // 4}
            message |= {"id": f"msg_{new_id()}", "model": "scripted", "usage": usage}
            message["stop_reason"] = fields.pop("stop_reason", "end_turn")
        self._record(role, message=message, **fields)

    def end_turn(self) -> None:
        self._record("system", subtype="turn_duration")

    def _record(self, kind: str, **fields: Any) -> None:
        now = time.time()
        stamp = f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(now))}.{int(now % 1 * 1000):03}Z"
        record = {"parentUuid": self._last, "uuid": new_id(), "isSidechain": False, "type": kind}
        record |= {"timestamp": stamp, "cwd": os.getcwd(), "promptId": self.turn}
        self._append(record | fields)

    def report(self, status: str, waiting_for: str | None = None) -> None:
        fields = {"pid": os.getpid(), "sessionId": self.session, "cwd": os.getcwd()}
        fields |= {"status": status, "statusUpdatedAt": time.time_ns() // 1_000_000}
        os.makedirs(os.path.dirname(STATUS_FILE), exist_ok=True)
        with open(STATUS_FILE, "w") as file:
            file.write(json.dumps(fields | ({"waitingFor": waiting_for} if waiting_for else {})))

    def _append(self, record: Json) -> None:
        self._last = record.get("uuid")
        os.makedirs(os.path.dirname(self.transcript), exist_ok=True)
        with open(self.transcript, "a") as file:
            record = record | {"sessionId": self.session}
            file.write(json.dumps(record, separators=(",", ":")) + "\n")
