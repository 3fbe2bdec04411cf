"""Reads a launch's journal.

Each hook saves its event as a file and then appends that file's name to the index, so events
never interleave and an event's ordinal is its line number.
"""

import os
import re
import stat
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct

from switchboard import limits
from switchboard.model.launches import Frontier
from switchboard.relay.folder import LaunchFolder

_PAGE_BYTES = 4096  # of the index: a few hundred events
_LINE = re.compile(rb"(\d{1,40}) (\d{1,9})")


class Entry(Struct, frozen=True):
    path: str
    body: bytes
    at: float
    pid: int  # the process that ran the hook


class Page(Struct, frozen=True):
    entries: list[Entry]
    frontier: Frontier
    more: bool


def read(folder: LaunchFolder, frontier: Frontier) -> Page:
    """The events after `frontier`. One that is missing, garbled or oversized is passed over."""
    index, _ = _contents(folder.journal, frontier.offset, _PAGE_BYTES)
    full = len(index) == _PAGE_BYTES
    *lines, _ = index.split(b"\n")
    if full and not lines:
        lines = [index[:-1]]
    entries: list[Entry] = []
    held = 0
    for line in lines:
        if held > limits.HOOK_EVENT_BYTES:
            return Page(entries, frontier, True)
        body = b""
        if named := _LINE.fullmatch(line):
            path = os.path.join(folder.events, named[1].decode())
            body, at = _contents(path, 0, limits.HOOK_EVENT_BYTES)
            entries.append(Entry(path, body, at, int(named[2])))
            held += len(body)
        digest = sha256(frontier.digest.encode() + body).hexdigest()
        frontier = Frontier(frontier.ordinal + 1, frontier.offset + len(line) + 1, digest)
    return Page(entries, frontier, full)


def acknowledge(page: Page) -> None:
    for entry in page.entries:
        with suppress(OSError):
            os.unlink(entry.path)


def _contents(path: str, offset: int, most: int) -> tuple[bytes, float]:
    # An agent can write here, even from a container: follow no link, and wait on no pipe.
    with suppress(OSError):
        file = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        try:
            if stat.S_ISREG((found := os.fstat(file)).st_mode):
                size = max(0, min(most, found.st_size - offset))
                return os.pread(file, size, offset), found.st_mtime
        finally:
            os.close(file)
    return b"", 0.0
