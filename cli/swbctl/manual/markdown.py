"""docs/commands.md."""

from collections.abc import Iterable, Iterator

from swbctl.commands.options import COMMON
from swbctl.commands.shapes import Command, Option
from swbctl.manual import CONVENTIONS, TABLES, chapters


def reference() -> str:
    return "\n\n".join(_blocks()) + "\n"


def _blocks() -> Iterator[str]:
    yield "<!-- Written by `python -m swbctl.manual` from cli/swbctl/commands. -->\n# Commands"
    yield "The same text is in `swbctl help COMMAND` and `man swbctl`."
    links = ((f"[{heading}](#{heading.lower()})", about) for heading, about, _ in chapters())
    yield _table("Chapter", links)
    yield "## Conventions"
    yield from CONVENTIONS
    yield "Every command takes these options."
    yield _options(COMMON)
    for heading, rows in TABLES.items():
        yield f"### {heading}"
        yield _table("Name", ((f"`{name}`", about) for name, about in rows.items()))
    for heading, about, commands in chapters():
        yield f"## {heading}\n\n{about}."
        for command in commands:
            yield from _command(command)


def _command(command: Command) -> Iterator[str]:
    yield f"### {command.title}"
    yield f"```text\n{command.usage()}\n```"
    yield command.description() + (f" JSON: `{command.json}`." if command.json else "")
    if command.options:
        yield _options(command.options)
        yield "\n".join(["```sh", *command.examples(), "```"])


def _options(options: Iterable[Option]) -> str:
    return _table("Option", ((f"`{option.form}`", option.help) for option in options))


def _table(head: str, rows: Iterable[tuple[str, str]]) -> str:
    cells = ([cell.replace("|", "\\|") for cell in row] for row in rows)
    return "\n".join([f"| {head} | Meaning |", "|---|---|", *(f"| {a} | {b} |" for a, b in cells)])
