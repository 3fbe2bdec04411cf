"""Changes a profile in the user's config file, and leaves every comment where it was."""

import os
import re
import shutil
import tomllib
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any
from uuid import uuid4

from switchboard.errors import SwitchboardError

_BOM = "\ufeff"


def read(path: str) -> str:
    with suppress(FileNotFoundError), open(path, encoding="utf-8", newline="") as file:
        return file.read()
    return ""


def write(path: str, source: str) -> None:
    """All or nothing. A link into the user's dotfiles stays a link."""
    real = os.path.realpath(path)
    draft = f"{real}.switchboard-new"
    try:
        os.makedirs(os.path.dirname(real), exist_ok=True)
        with open(os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "wb") as file:
            file.write(source.encode())
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(real, draft)
        os.replace(draft, real)
    except OSError as error:
        with suppress(OSError):
            os.unlink(draft)
        raise SwitchboardError(
            "config_unwritable",
            f"{path} cannot be changed: {error.strerror}.",
            "Make its folder writable, or free some disk space, and try again.",
        ) from None


def renamed(source: str, old: str, new: str) -> str:
    """`new` must be a bare key."""
    expected = _parsed(source)
    profile = expected["profiles"][new] = expected["profiles"].pop(old)
    if expected.get("default_provider") == old:
        expected["default_provider"] = new

    # tomlkit would move a renamed table to the end, away from its comments. So each place where
    # the name might be meant gets a mark of its own, and the parser says which of them count.
    name, stem, numbers = re.escape(old), uuid4().hex, count()
    as_key = rf"""(?<![\w-]){name}(?=["']?[ \t]*[.=\]])"""
    as_default = rf"""(?P<lead>default_provider["']?\s*=\s*["']+){name}(?=["'])"""
    marked = re.sub(
        f"{as_default}|{as_key}", lambda at: f"{at['lead'] or ''}{stem}-{next(numbers)}", source
    )
    found = _parsed(marked)
    meant = {*found.get("profiles", ()), found.get("default_provider")}
    result = re.sub(rf"{stem}-\d+", lambda at: new if at[0] in meant else old, marked)
    if _parsed(result) != expected:
        raise _too_unusual(old)
    # A profile named after a provider has had its kind from that name.
    return result if "kind" in profile else _edited(result, new, lambda it: it.update(kind=old))


def with_secret(source: str, profile: str, variable: str) -> str:
    def add(table: Any) -> None:
        if "secrets" in table:
            table["secrets"].append(variable)
        else:
            table["secrets"] = [variable]

    return _edited(source, profile, add)


def _edited(source: str, profile: str, change: Callable[[Any], object]) -> str:
    import tomlkit

    def changed(document: Any) -> Any:
        if "profiles" not in document:
            document["profiles"] = {profile: {}}
        elif profile not in document["profiles"]:
            document["profiles"][profile] = {}
        change(document["profiles"][profile])
        return document

    text = source.removeprefix(_BOM)
    result = tomlkit.dumps(changed(tomlkit.parse(text)))
    if "\r\n" in text:
        result = re.sub(r"\r?\n", "\r\n", result)
    if _parsed(result) != changed(_parsed(text)):
        raise _too_unusual(profile)
    return source[: len(source) - len(text)] + result


def _parsed(source: str) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(source.removeprefix(_BOM))
    return {}


def _too_unusual(profile: str) -> SwitchboardError:
    return SwitchboardError(
        "config_unusual",
        f"Profile {profile} is written in a form that cannot be edited safely.",
        f"Write it as one plain table, [profiles.{profile}], and try again.",
    )
