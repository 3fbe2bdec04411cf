"""Finds what is wrong in a parsed config, and what was probably meant."""

import json
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from switchboard.config.keys import Action
from switchboard.config.schema import Config
from switchboard.spelling import correction
from switchboard.text import one_line

Location = tuple[str, ...]
Fault = tuple[Location, str, str]  # where, what is wrong, what to do

_EXPECTED = {
    inspect.StrType: "text in quotes",
    inspect.BoolType: "true or false",
    inspect.VarTupleType: 'a list of texts, such as ["program", "--flag"]',
    inspect.UnionType: 'a name in quotes, or a list such as ["program", "--flag"]',
    inspect.StructType: "a table",
    inspect.DictType: "a table",
}
_KEY_REMEDY = 'Give a key as tmux writes it, such as "M-j", "C-Space" or "F5".'
_TYPED = ("Space", "Enter", "BSpace", "Tab")
_ANY = "command"  # the one kind that is no profile by itself
_shape = cache(inspect.type_info)


def faults(document: dict[str, Any], kinds: Collection[str]) -> Iterator[Fault]:
    """Only the first is to be taken: later checks rely on the earlier ones."""
    yield from _misfits(document, Config, ())
    config = msgspec.convert(document, Config)
    for name, profile in config.profiles.items():
        if profile.kind is None and name not in kinds:
            remedy = f"Add `kind`, one of: {', '.join(kinds)}."
            yield ("profiles", name), f"profile `{name}` has no kind", remedy
        elif profile.kind not in (None, *kinds):
            where = "profiles", name, "kind"
            yield where, f"unknown kind `{profile.kind}`", correction(profile.kind, kinds)
        elif (profile.kind or name) == _ANY and not profile.command:
            remedy = 'Add one, such as `command = ["aider"]`.'
            yield ("profiles", name), f"profile `{name}` has no command", remedy
        elif (profile.kind or name) != _ANY and profile.resume is not None:
            problem = f"`resume` is only for the kind `{_ANY}`"
            yield ("profiles", name, "resume"), problem, "Remove it."
    profiles = dict.fromkeys([*(kind for kind in kinds if kind != _ANY), *config.profiles])
    if (chosen := config.default_provider) not in (None, *profiles):
        yield ("default_provider",), f"unknown provider `{chosen}`", correction(chosen, profiles)
    for action, key in config.keys.items():
        if len(plain := key.removeprefix("S-")) == 1 or plain in _TYPED:
            yield ("keys", action), f"`{key}` could no longer be typed to an agent", _KEY_REMEDY
        for other in Action:
            if other is not action and config.key(other) == key:
                yield ("keys", action), f"`{key}` is also `{other}`", "Give each its own key."


def settings(table: Any = Config, where: Location = ()) -> Iterator[Location]:
    """Every key that the schema has. NAME stands for a name of the user's."""
    shape = _shape(table)
    if isinstance(shape, inspect.DictType) and isinstance(shape.value_type, inspect.StructType):
        yield from settings(shape.value_type.cls, (*where, "NAME"))
    elif keys := _keys(table):
        for name, inner in keys.items():
            yield from settings(inner, (*where, name))
    else:
        yield where


def _keys(table: Any) -> dict[str, Any]:
    """The type of each key, for a table whose keys are fixed."""
    shape = _shape(table)
    if isinstance(shape, inspect.StructType):
        return {field.name: field.type for field in msgspec.structs.fields(table)}
    if isinstance(shape, inspect.DictType):
        return dict.fromkeys(_choices(shape.key_type), table.__args__[1])
    return {}


def _misfits(value: Any, expected: Any, where: Location) -> Iterator[Fault]:
    try:
        msgspec.convert(value, expected)
        return
    except msgspec.ValidationError:
        shape = _shape(expected)
    if isinstance(value, dict) and isinstance(shape, inspect.StructType | inspect.DictType):
        known = _keys(expected) or dict.fromkeys(value, expected.__args__[1])
        for name, inner in value.items():
            if name in known:
                yield from _misfits(inner, known[name], (*where, name))
            else:
                yield (*where, name), f"unknown key `{one_line(name, 80)}`", _meant(name, known)
    # An environment's values may be secret, and this message is shown on screens.
    written = json.dumps(value, ensure_ascii=False, default=str)
    shown = "that" if "env" in where else one_line(written, 80)
    yield where, f"`{where[-1]}` cannot be {shown}", _remedy(value, shape, where)


def _meant(name: str, known: Collection[str]) -> str:
    """A key that is spelt right is usually under the wrong table."""
    homes = [".".join(each[:-1]) for each in settings() if each[-1] == name]
    if homes == [""]:
        return "It belongs at the top of the file, before any [table]."
    if homes:
        return f"It belongs under {' or '.join(f'[{home}]' for home in homes)}."
    return correction(name, known)


def _remedy(value: object, shape: inspect.Type, where: Location) -> str:
    if isinstance(shape, inspect.UnionType) and len(shape.types) == 2:
        shape = shape.types[0]  # the other is None, which TOML cannot say
    if choices := _choices(shape):
        return correction(value, choices)
    if isinstance(shape, inspect.IntType):
        return f"Give a whole number from {shape.ge} to {shape.le}, without quotes."
    if where[0] == "keys" and len(where) == 2:
        return _KEY_REMEDY
    if where[-1] == "env":
        return 'Give a table, such as { NAME = "value" }.'
    return f"Give {_EXPECTED[type(shape)]}."


def _choices(shape: inspect.Type) -> list[str]:
    if isinstance(shape, inspect.EnumType):
        return [member.value for member in shape.cls]
    if isinstance(shape, inspect.LiteralType):
        return [str(value) for value in shape.values]
    return []
