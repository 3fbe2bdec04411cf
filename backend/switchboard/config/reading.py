"""Reads the config file, and says on which line it is wrong."""

import os
import re
import stat
import tomllib
from collections.abc import Collection
from typing import Any

import msgspec

from switchboard import limits
from switchboard.config.faults import Location, faults
from switchboard.config.schema import Config
from switchboard.errors import BadInput
from switchboard.text import one_line

_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_MARK = "-0ffset-"


class ConfigFile:
    """The config as it is now. `kinds` are the built-in providers."""

    def __init__(self, path: str, kinds: Collection[str]) -> None:
        self.path = path
        self._kinds = kinds
        self._stamp: object = None
        self.last_good = Config()
        self.fault: BadInput | None = None

    def refresh(self) -> Config:
        """Read the file if it has changed. While it is wrong, the last good one stands."""
        stamp: object
        try:
            found = os.stat(self.path)
            stamp = found.st_ino, found.st_mtime_ns, found.st_ctime_ns, found.st_size
        except OSError as error:
            absent = isinstance(error, FileNotFoundError) and not os.path.islink(self.path)
            stamp = None if absent else error.errno
        if stamp != self._stamp:
            self._stamp, self.fault = stamp, None
            try:
                self.last_good = self._parse(self._source()) if stamp else Config()
            except BadInput as fault:
                self.fault = fault
        return self.last_good

    def checked(self) -> Config:
        config = self.refresh()
        if self.fault:
            raise self.fault.with_traceback(None)
        return config

    def _source(self) -> str:
        try:
            if stat.S_ISFIFO(os.stat(self.path).st_mode):  # opening it would wait for a writer
                raise self._error("it is a pipe", "Make it a readable file.")
            with open(self.path, "rb") as file:
                raw = file.read(limits.CONFIG_BYTES + 1)
            if len(raw) > limits.CONFIG_BYTES:
                raise self._error("the config is over the limit of 1 MiB", "Shorten it.")
            return raw.decode("utf-8-sig")
        except OSError as error:
            raise self._error(str(error.strerror), "Make it a readable file.") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise self._error(f"line {line}: the text is not UTF-8", "Save it as UTF-8.") from None

    def _parse(self, source: str) -> Config:
        try:
            document = tomllib.loads(source)
        except tomllib.TOMLDecodeError as error:
            raise self._not_toml(source, str(error)) from None
        except (ValueError, RecursionError):
            problem = "a number is too long, or a value is nested too deeply"
            raise self._error(problem, "Remove that value.") from None
        for where, problem, remedy in faults(document, self._kinds):
            raise self._error(f"line {_line(source, where)}: {problem}", remedy)
        defaults = document.get("defaults", {})
        projects = {name: defaults | own for name, own in document.get("projects", {}).items()}
        return msgspec.convert(document | {"projects": projects}, Config)

    def _not_toml(self, source: str, complaint: str) -> BadInput:
        place = _PLACE.search(complaint)
        line = int(place[1]) if place and place[1] else source.rstrip().count("\n") + 1
        text, remedy = source.split("\n")[line - 1].removesuffix("\r"), "Correct that line."
        if odd := re.search("[\r\xa0\u200b\u3000\ufeff‘’“”]", text.partition("#")[0]):
            remedy = f"It holds the character U+{ord(odd[0]):04X}. Type it again in plain text."
        elif complaint.startswith("Invalid value"):
            remedy = 'Text goes in quotes, as in `kind = "claude"`.'
        return self._error(f"line {line}: not valid TOML ({_PLACE.sub('', complaint)})", remedy)

    def _error(self, problem: str, remedy: str) -> BadInput:
        return BadInput("bad_config", f"{self.path}: {one_line(problem)}.", remedy)


def _line(source: str, where: Location) -> int:
    """TOML parsers keep no positions. So whatever looks like a part of this key has its offset
    added to it, and the parser says which of them are the key."""
    names = "|".join(re.escape(part) for part in where if part not in ("", "true", "false"))
    like_a_key = rf"""(?<![\w\\-])(?:{names})(?=["']?[ \t]*[=.\]])"""
    try:
        tables = [tomllib.loads(re.sub(like_a_key, lambda m: f"{m[0]}{_MARK}{m.start()}", source))]
    except tomllib.TOMLDecodeError:  # the last part is spelt like a number that is a value here
        return _line(source, where[:-1]) if where[1:] else 1
    offset = 0
    for part in where:
        inner: list[tuple[int, Any]] = [
            (int(place) if place.isdecimal() else offset, value)
            for table in tables
            for key, value in table.items()
            for name, _, place in [key.partition(_MARK)]
            if name == part
        ]
        offset = min((place for place, _ in inner), default=offset)
        tables = [value for _, value in inner if isinstance(value, dict)]
    return source.count("\n", 0, offset) + 1
