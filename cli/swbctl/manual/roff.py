"""The man page."""

import re
from collections.abc import Iterable, Iterator

from swbctl.commands.options import COMMON
from swbctl.commands.shapes import Command
from swbctl.manual import CONVENTIONS, PURPOSE, TABLES, chapters

_ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "~": r"\(ti", "'": r"\(aq"})


def man_page() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    yield r".\" Written by `python -m swbctl.manual` from cli/swbctl/commands."
    yield from ('.TH SWBCTL 1 "" Switchboard', ".nh", ".ad l")
    yield from (".SH NAME", rf"swbctl \- {PURPOSE.lower()}")
    yield from (".SH SYNOPSIS", ".B swbctl", "[PATH]", ".br", ".B swbctl", "COMMAND [OPTIONS]")
    yield from (".SH DESCRIPTION", "\n.PP\n".join(map(_text, CONVENTIONS)))
    yield from (".SH OPTIONS", *_terms((option.form, option.help) for option in COMMON))
    for heading, _, commands in chapters():
        yield f".SH {heading.upper()} COMMANDS"
        for command in commands:
            yield from _command(command)
    for heading, rows in TABLES.items():
        yield from (f".SH {heading.upper()}", *_terms(rows.items()))
    yield from (".SH SEE ALSO", ".BR tmux (1)")


def _command(command: Command) -> Iterator[str]:
    yield from (".TP", _text(f"`{command.usage()}`"))
    yield _text(command.description() + (f" JSON: {command.json}." if command.json else ""))
    if command.options:
        yield from (".RS", *_terms((option.form, option.help) for option in command.options))
        yield ".PP\n" + "\n.br\n".join(_text(f"$ {line}") for line in command.examples())
        yield ".RE"


def _terms(terms: Iterable[tuple[str, str]]) -> Iterator[str]:
    for term, meaning in terms:
        yield from (".TP", _text(f"`{term}`"), _text(meaning))


def _text(words: str) -> str:
    return r"\&" + re.sub("`([^`]*)`", r"\\fB\1\\fR", words.translate(_ESCAPES))
