"""What a client can ask. A request's class name is its name on the wire.

A `frame`, `project` or `view` is whatever a user would type; None means the caller's own.
"""

from functools import cache
from typing import Any, Generic, TypeVar, get_args

import msgspec

from switchboard.api.connection import request_line

T = TypeVar("T")


class Request(msgspec.Struct, Generic[T], frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A request whose answer is a `T`."""

    def line(
        self, caller: dict[str, object], request_id: str | None = None, host: str | None = None
    ) -> bytes:
        arguments = msgspec.to_builtins(self)
        return request_line(type(self).__name__, arguments, caller, request_id, host)

    def answer(self, value: bytes) -> T:
        kind: type = type(self)
        answer: T = _decoder(kind).decode(value)
        return answer


@cache
def _decoder(request: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(get_args(request.__orig_bases__[0])[0])
