"""The registry of commands. Parsing, help, completion, the man page and the reference read it."""

from swbctl.commands import (
    checkouts,
    everyday,
    frames,
    hosts,
    machine,
    record,
    settings,
    tasks,
    views,
)
from swbctl.commands.options import COMMON
from swbctl.commands.shapes import Command

_PARTS = (everyday, views, frames, tasks, record, checkouts, settings, hosts, machine)
COMMANDS = {row.name: row for part in _PARTS for row in part.ROWS}
_COMMON_FLAGS = {option.flag: option for option in COMMON}


def find(words: list[str]) -> tuple[Command, list[str]]:
    """The command that `words` name, and the other words. Common options may come anywhere."""
    command, before, rest = COMMANDS[""], list[str](), words
    while rest and (command.is_group or not command.name):
        word, length = rest[0], 1
        if option := _COMMON_FLAGS.get(word.partition("=")[0]):
            length += bool(option.takes) and "=" not in word
            before += rest[:length]
        elif word.isascii() and " " not in word and (name := _joined(command.name, word)):
            command = COMMANDS[name]
        else:
            break
        rest = rest[length:]
    return command, before + rest


def below(group: str) -> list[str]:
    """The words that can follow a group's name, or `swbctl` itself."""
    parts = (name.rpartition(" ") for name in COMMANDS if name)
    return [word for parent, _, word in parts if parent == group]


def _joined(group: str, word: str) -> str | None:
    name = f"{group} {word}".lstrip()
    return name if name in COMMANDS else None
