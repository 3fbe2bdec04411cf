"""Reads a growing file of JSON lines a page at a time, in bounded memory."""

import os
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, Generic, TypeVar
from zlib import crc32

import msgspec
from msgspec import Struct

from switchboard.providers.transcripts.base import PAGE_ITEMS, Page

R = TypeVar("R")
M = TypeVar("M")

LONGEST_LINE = 32 * 1024 * 1024
_PAGE_BYTES = 512 * 1024
_PAGE_CHARACTERS = 48 * 1024
_FINGERPRINT_BYTES = 512
# JavaScript cuts strings in the middle of an emoji, and the half that is left is not valid JSON.
_ESCAPE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


class _Cursor(Struct, array_like=True):
    offset: int
    fingerprint: int
    memory: msgspec.Raw


class Lines(Generic[R, M]):
    """`fold` adds one record to the page, and keeps in its memory what a later record needs."""

    def __init__(
        self, record: type[R], memory: type[M], fold: Callable[[R, M, Page], None]
    ) -> None:
        self._decode = msgspec.json.Decoder(record).decode
        self._memory = memory
        self._fold = fold

    def read(self, path: str | None, cursor: str) -> Page:
        if not path:
            return Page(cursor)
        page, start, memory = Page(), 0, self._memory()
        with open(path, "rb") as file:
            if cursor:
                left = msgspec.json.decode(cursor, type=_Cursor)
                page.rewound = _fingerprint(file, left.offset) != left.fingerprint
                if not page.rewound:
                    start, memory = left.offset, msgspec.json.decode(left.memory, type=self._memory)
            offset, characters = file.seek(start), 0
            for record, offset in self.records(file):
                before = len(page.items)
                if record is not None:
                    self._fold(record, memory, page)
                for item in page.items[before:]:
                    characters += len(item.text)
                page.more = (
                    len(page.items) >= PAGE_ITEMS
                    or characters >= _PAGE_CHARACTERS
                    or offset - start >= _PAGE_BYTES
                )
                if page.more:
                    break
            kept = msgspec.Raw(msgspec.json.encode(memory))
            reached = _Cursor(offset, _fingerprint(file, offset), kept)
        page.cursor = msgspec.json.encode(reached).decode()
        return page

    def records(self, file: BinaryIO) -> Iterator[tuple[R | None, int]]:
        """Each line's record, if it is one that we know, and the offset after it."""
        offset = file.tell()
        while line := file.readline(LONGEST_LINE):
            too_long = len(line) == LONGEST_LINE
            record = None if too_long else self._record(line)
            if record is None and not too_long and not line.endswith(b"\n"):
                return  # half written
            offset += len(line)
            yield record, offset

    def glance(self, path: str, size: int, *, end: bool = False) -> Iterator[R]:
        """The records in about the first, or last, `size` bytes."""
        with open(path, "rb") as file:
            start = file.seek(max(0, os.path.getsize(path) - size) if end else 0)
            for record, offset in self.records(file):
                if record is not None:
                    yield record
                if offset - start > size:
                    return

    def _record(self, line: bytes) -> R | None:
        try:
            return self._decode(line)
        except (msgspec.ValidationError, UnicodeDecodeError, RecursionError):
            return None
        except msgspec.DecodeError:
            mended = _ESCAPE.sub(lambda found: found[1] or rb"\ufffd", line)
        return None if mended == line else self._record(mended)


def _fingerprint(file: BinaryIO, offset: int) -> int:
    start = max(0, offset - _FINGERPRINT_BYTES)
    return crc32(os.pread(file.fileno(), offset - start, start))
