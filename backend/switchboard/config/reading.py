"""Reads the config file, and says on which line it is wrong."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect

from switchboard import limits
from switchboard.config.keys import Action
from switchboard.config.schema import Config
from switchboard.errors import BadInput

Location = tuple[str, ...]
Fault = tuple[Location, str, str]  # where, what is wrong, what to do

_EXPECTED = {
    inspect.StrType: "text in quotes",
    inspect.BoolType: "true or false",
    inspect.VarTupleType: 'a list of texts, such as ["a", "b"]',
    inspect.UnionType: 'a name in quotes, or a list such as ["a", "b"]',
    inspect.StructType: "a table",
    inspect.DictType: "a table",
}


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
        try:
            found = os.stat(self.path)
            stamp = found.st_ino, found.st_mtime_ns, found.st_ctime_ns, found.st_size
        except OSError:
            stamp = None
        if stamp != self._stamp:
            self._stamp, self.fault = stamp, None
            try:
                self.last_good = self._read() if stamp else Config()
            except BadInput as fault:
                self.fault = fault
        return self.last_good

    def checked(self) -> Config:
        config = self.refresh()
        if self.fault:
            raise self.fault.with_traceback(None)
        return config

    def _read(self) -> Config:
        try:
            with open(self.path, "rb") as file:
                raw = file.read(limits.CONFIG_BYTES + 1)
            if len(raw) > limits.CONFIG_BYTES:
                raise self._error("the config is over the limit of 1 MiB", "Shorten it.")
            source = raw.decode("utf-8-sig")
            document = tomllib.loads(source)
        except OSError as error:
            raise self._error(str(error.strerror), "Make it a readable file.") from None
        except UnicodeDecodeError:
            raise self._error("the file is not UTF-8 text", "Save it as UTF-8.") from None
        except (ValueError, RecursionError) as error:
            raise self._error(f"not valid TOML: {error}", "Correct that line.") from None
        for where, problem, remedy in self._faults(document):
            raise self._error(f"line {_line(source, where)}: {problem}", remedy)
        defaults = document.get("defaults", {})
        projects = {name: defaults | own for name, own in document.get("projects", {}).items()}
        return msgspec.convert(document | {"projects": projects}, Config)

    def _faults(self, document: dict[str, Any]) -> Iterator[Fault]:
        yield from _misfits(document, Config, ())
        config = msgspec.convert(document, Config)
        for name, profile in config.profiles.items():
            if profile.kind is None and name not in self._kinds:
                remedy = f"Add `kind`, one of: {', '.join(self._kinds)}."
                yield ("profiles", name), f"profile `{name}` has no kind", remedy
            elif profile.kind not in (None, *self._kinds):
                where = "profiles", name, "kind"
                yield where, f"unknown kind `{profile.kind}`", _nearest(profile.kind, self._kinds)
        profiles = [*self._kinds, *config.profiles]
        if (chosen := config.default_provider) not in (None, *profiles):
            yield ("default_provider",), f"unknown provider `{chosen}`", _nearest(chosen, profiles)
        for action, key in config.keys.items():
            for other in Action:
                if other is not action and config.key(other) == key:
                    yield ("keys", action), f"`{key}` is also `{other}`", "Give each its own key."

    def _error(self, problem: str, remedy: str) -> BadInput:
        return BadInput("bad_config", f"{self.path}: {problem}.", remedy)


def _misfits(value: Any, expected: Any, where: Location) -> Iterator[Fault]:
    shape = inspect.type_info(expected)
    if isinstance(value, dict) and isinstance(shape, inspect.StructType | inspect.DictType):
        if isinstance(shape, inspect.StructType):
            known = {field.name: field.type for field in msgspec.structs.fields(expected)}
        else:
            names = _choices(shape.key_type) or value
            known = dict.fromkeys(names, expected.__args__[1])
        for name, inner in value.items():
            if name in known:
                yield from _misfits(inner, known[name], (*where, name))
            else:
                yield (*where, name), f"unknown key `{name}`", _nearest(name, known)
    try:
        msgspec.convert(value, expected)
    except msgspec.ValidationError:
        yield where, f"`{where[-1]}` cannot be {str(value)[:80]!r}", _remedy(value, shape, where)


def _remedy(value: object, shape: inspect.Type, where: Location) -> str:
    if isinstance(shape, inspect.UnionType) and len(shape.types) == 2:
        shape = shape.types[0]  # the other is None, which TOML cannot say
    if choices := _choices(shape):
        return _nearest(value, choices)
    if isinstance(shape, inspect.IntType):
        return f"Give a whole number from {shape.ge} to {shape.le}."
    if where[0] == "keys" and len(where) == 2:
        return 'Give a key as tmux writes it, such as "M-j", "C-Space" or "F5".'
    return f"Give {_EXPECTED[type(shape)]}."


def _choices(shape: inspect.Type) -> list[str]:
    if isinstance(shape, inspect.EnumType):
        return [member.value for member in shape.cls]
    if isinstance(shape, inspect.LiteralType):
        return [str(value) for value in shape.values]
    return []


def _nearest(wrong: object, right: Collection[str]) -> str:
    close = get_close_matches(str(wrong)[:80].lower(), list(right), n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(right)}."


def _line(source: str, where: Location) -> int:
    """TOML parsers keep no positions, so follow each part of the key down the text."""
    position = 0
    for part in where:
        name = re.escape(part)
        key = rf"""^[^#\n]*?(?<![\w-])(?=["']?{name}["']?[ \t]*[=.\]])"""
        if found := re.compile(key, re.MULTILINE).search(source, position):
            position = source.rfind("\n", 0, found.end()) + 1
    return source.count("\n", 0, position) + 1
