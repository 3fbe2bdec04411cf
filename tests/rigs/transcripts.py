"""Transcript records in the shapes that the real programs write, for odd and large inputs."""

import json
import re
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

_last = 0.0


def stamp() -> str:
    """Now, or just after the stamp before."""
    global _last
    _last = max(time.time(), _last + 0.0011)
    return datetime.fromtimestamp(_last, UTC).isoformat(timespec="milliseconds")


def prompt(text, **fields) -> dict:
    message = {"role": "user", "content": text}
    record = {"type": "user", "message": message, "origin": {"kind": "human"}}
    return record | {"timestamp": stamp()} | fields


def reply(*blocks, **fields) -> dict:
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    message = {"role": "assistant", "content": content, "stop_reason": "end_turn"} | fields
    return {"type": "assistant", "message": message, "timestamp": stamp()}


def call(name, **arguments) -> dict:
    return reply({"type": "tool_use", "name": name, "input": arguments}, stop_reason="tool_use")


def turn(asked, answered, **fields) -> list[dict]:
    records = [prompt(asked, **fields), reply(answered)]
    return [*records, {"type": "system", "subtype": "turn_duration", "timestamp": stamp()}]


def event(kind, **payload) -> dict:
    """A record of Codex's."""
    return {"timestamp": stamp(), "type": "event_msg", "payload": {"type": kind, **payload}}


def shown(kind, text) -> dict:
    return event("item_completed", item={"type": kind, "content": [{"type": "text", "text": text}]})


def append(path: Path, *records: dict) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def claude_file(home: Path, folder: Path) -> Path:
    """Where Claude Code would keep a new session that is begun in `folder`."""
    name = re.sub(r"[^A-Za-z0-9]", "-", str(folder))
    return home / ".claude" / "projects" / name / f"{uuid.uuid4()}.jsonl"
