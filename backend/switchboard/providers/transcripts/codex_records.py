"""The parts of Codex's rollout records that are read. The rest is never decoded."""

from datetime import datetime
from typing import Any

from msgspec import Struct


class Part(Struct, gc=False):
    text: str = ""


class Done(Struct, gc=False):
    """Something that Codex has finished and shown."""

    type: str
    content: list[Part] = []
    text: str = ""
    command: list[str] = []
    source: str = ""
    server: str = ""
    tool: str = ""
    arguments: Any = None
    changes: dict[str, Part] = {}
    query: str = ""


class Tokens(Struct, gc=False):
    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0


class Count(Struct, gc=False):
    total_token_usage: Tokens
    last_token_usage: Tokens
    model_context_window: int | None = None


class Failure(Struct, gc=False):
    message: str = ""


class Payload(Struct, gc=False):
    type: str = ""
    id: str | None = None
    cwd: str = ""
    thread_source: str = "user"
    item: Done | None = None
    name: str = ""
    arguments: Any = None
    info: Count | None = None
    error: Failure | None = None


class Record(Struct, gc=False):
    type: str
    timestamp: datetime
    payload: Payload


class Step(Struct):
    step: str
    status: str


class Plan(Struct):
    plan: list[Step]


class ThreadName(Struct):
    """A line of `session_index.jsonl`."""

    id: str
    thread_name: str
