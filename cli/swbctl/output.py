"""Standard output and error, unbuffered, so that a failed write is met where it happens."""

import json
import os
import sys

from switchboard.errors import SwitchboardError
from switchboard.text import printable

STDOUT, STDERR = 1, 2


def write(data: bytes, descriptor: int = STDOUT) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:  # Node leaves shared pipes and terminals non-blocking
            import select

            select.select([], [descriptor], [])
        except BrokenPipeError:
            raise
        except OSError as error:
            raise SwitchboardError(
                "cannot_write",
                f"The command ran, but its output could not be written: {error.strerror}.",
                "Send the output somewhere else.",
            ) from None


def text(words: str, descriptor: int = STDOUT) -> None:
    write(words.encode(sys.getfilesystemencoding(), "replace"), descriptor)


def encoded(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def either(value: object, words: str, *, as_json: bool) -> None:
    if as_json:
        write(encoded(value))
    else:
        text(words)


def error(failure: SwitchboardError, *, as_json: bool) -> None:
    if as_json:
        write(encoded({"error": failure.fields()}))
    else:
        text(printable(f"{failure.message}\n{failure.remedy}\n"), STDERR)


def on_terminal(descriptor: int = STDOUT) -> bool:
    """Whether a person is reading, on a terminal that can move its cursor."""
    return os.isatty(descriptor) and os.environ.get("TERM", "dumb") != "dumb"
