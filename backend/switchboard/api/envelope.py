"""A request and a reply, as the backend sees them on its socket."""

from uuid import UUID

import msgspec

from switchboard.errors import BadInput, SwitchboardError
from switchboard.model.callers import Caller
from switchboard.text import one_line
from switchboard.version import STORE_FORMAT, VERSION


class Envelope(msgspec.Struct, frozen=True):
    operation: str
    arguments: msgspec.Raw = msgspec.Raw(b"{}")
    caller: Caller = Caller()
    id: UUID | None = None
    host: str | None = None
    version: str = VERSION
    store_format: int = STORE_FORMAT


UNREADABLE = msgspec.DecodeError, UnicodeError, RecursionError
_decoder = msgspec.json.Decoder(Envelope)


def opened(line: bytes) -> Envelope:
    try:
        return _decoder.decode(line)
    except UNREADABLE as fault:
        raise malformed(fault) from None


def malformed(fault: object) -> BadInput:
    return BadInput(
        "bad_request",
        f"The request cannot be read: {one_line(str(fault))}.",
        "Send valid UTF-8 and the arguments that `swbctl --help` lists.",
    )


def answer(value: object) -> bytes:
    return b"0 %b\n" % msgspec.json.encode(value)


def refusal(error: SwitchboardError) -> bytes:
    fields = {name: text.encode(errors="replace").decode() for name, text in error.fields().items()}
    return b"%d %b\n" % (error.status, msgspec.json.encode({"error": fields}))
