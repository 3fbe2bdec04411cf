"""The parts of Claude Code's transcript records that are read. The rest is never decoded."""

from datetime import datetime
from typing import Any

from msgspec import Struct


class Block(Struct, gc=False):
    type: str
    text: str = ""
    name: str = ""
    input: Any = None


class Tokens(Struct, gc=False):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None


class Message(Struct, gc=False):
    content: str | list[Block] = ""
    id: str = ""
    model: str = ""
    stop_reason: str | None = None
    usage: Tokens | None = None


class Origin(Struct, gc=False):
    kind: str = ""


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: str | list[Block] = ""
    command_mode: str = ""
    origin: Origin | None = None


class Compaction(Struct, rename="camel", gc=False):
    post_tokens: int | None = None


class Record(Struct, rename="camel", gc=False):
    type: str
    subtype: str = ""
    timestamp: datetime | None = None
    cwd: str = ""
    message: Message | None = None
    origin: Origin | None = None
    attachment: Attachment | None = None
    compact_metadata: Compaction | None = None
    custom_title: str = ""
    ai_title: str = ""
    is_meta: bool = False
    is_sidechain: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
