"""Reads a command line against its row of the registry.

argparse takes half as long to load as Python does to start, refuses a value that begins with a
dash, and cannot read the unfinished lines that completion sees.
"""

import os

from swbctl.calls import Call
from swbctl.commands.options import COMMON
from swbctl.commands.shapes import Command, Option, load
from switchboard.errors import BadInput


class Line:
    """The words after a command's name, sorted but not yet judged."""

    def __init__(self, command: Command, words: list[str]) -> None:
        self.command = command
        self.flags = {o.flag: o for o in (*command.options, *COMMON) if o.flag}
        self.given: list[tuple[Option, str | None]] = []
        self.unknown: list[str] = []
        self.surplus: list[str] = []
        self.unfilled = [option for option in command.options if not option.flag]
        self.past_flags = False
        rest = words[::-1]
        while rest:
            self._take(rest.pop(), rest)

    def has(self, flag: str) -> bool:
        return any(option.flag == flag for option, _ in self.given)

    def call(self) -> Call:
        if self.unknown or self.surplus or self.command.is_group:
            raise load("suggesting.mistake_in")(self)
        self._check_combination()
        values: dict[str, object] = {}
        for option, word in self.given:
            value = self._value(option, word)
            if option.repeats:
                earlier = values.get(option.field)
                value = [*earlier, value] if isinstance(earlier, list) else [value]
            values[option.field] = value
        as_json = bool(values.pop("json", False))
        host, request_id = (str(values.pop(key, "")) or None for key in ("host", "request_id"))
        return Call(self.command, values, as_json=as_json, host=host, request_id=request_id)

    def misuse(self, message: str) -> BadInput:
        return BadInput("usage", message, f"Usage: {self.command.usage()}")

    def _take(self, word: str, rest: list[str]) -> None:
        flag, equals, attached = ("--help" if word == "-h" else word).partition("=")
        # No flag has a space in it, so "- first point" is text.
        if self.past_flags or not flag.startswith("-") or flag == "-" or len(flag.split()) > 1:
            if self.unfilled:
                self.given.append((self.unfilled[0], word))
                del self.unfilled[: not self.unfilled[0].repeats]
            else:
                self.surplus.append(word)
        elif word == "--":
            self.past_flags = True
        elif not (option := self.flags.get(flag)):
            self.unknown.append(flag)
        elif equals:
            self.given.append((option, attached))
        elif option.takes and rest and rest[-1] not in self.flags:
            self.given.append((option, rest.pop()))
        else:
            self.given.append((option, None))

    def _check_combination(self) -> None:
        options = [option for option, _ in self.given]
        for option in options:
            if option.takes and not option.repeats and options.count(option) > 1:
                raise self.misuse(f"{option.name} is given more than once.")
        for slot in self.command.slots:
            chosen = [option.name for option in slot.options if option in options]
            if len(chosen) > 1:
                raise self.misuse(f"{' and '.join(chosen)} cannot be used together.")
            if slot.required and not chosen:
                names = " or ".join(option.name for option in slot.options)
                raise self.misuse(f"{self.command.title} needs {names}.")

    def _value(self, option: Option, word: str | None) -> object:
        if not option.takes:
            if word is not None:
                raise self.misuse(f"{option.name} takes no value.")
            return option.sets
        # An unset variable in `--frame "$F"` must not come to mean the current frame.
        if word is None or (not word and not option.may_be_empty):
            raise self.misuse(f"{option.name} needs a value.")
        if option.choices and word not in option.choices:
            raise self.misuse(f"{option.name} is one of {', '.join(option.choices)}, not {word!r}.")
        if option.reader:
            return load(option.reader)(word, option)
        try:
            return os.fsencode(word).decode()
        except UnicodeDecodeError:
            raise BadInput(
                "not_text", f"The value of {option.name} is not UTF-8.", "Give it as UTF-8 text."
            ) from None
