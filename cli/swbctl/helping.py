"""`--help` and `--version`."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator

from swbctl import output
from swbctl.calls import Call
from swbctl.commands import COMMANDS, below, find
from swbctl.commands.options import COMMON
from swbctl.commands.shapes import Command
from swbctl.manual import NAMING, PURPOSE
from swbctl.manual.roff import man_page
from swbctl.parsing import Line
from swbctl.suggesting import mistake_in
from switchboard.version import VERSION

_WIDEST = 100


def version(as_json: bool) -> int:
    output.either({"version": VERSION}, f"swbctl {VERSION}\n", as_json=as_json)
    return 0


def show(command: Command, as_json: bool) -> int:
    page = "\n\n".join(filter(None, _page(command) if command.name else _front_page())) + "\n"
    output.either({"help": page}, page, as_json=as_json)
    return 0


def topic(call: Call) -> int:
    if call.arguments.pop("man", False):
        output.either({"man": man_page()}, man_page(), as_json=call.as_json)
        return 0
    command, rest = find([str(word) for word in call.arguments.values()])
    if rest:
        raise mistake_in(Line(command, rest if command.name else [*rest, ""]))
    return show(command, call.as_json)


def _front_page() -> Iterator[str]:
    top = [COMMANDS[name] for name in below("")]
    yield f"{PURPOSE}. In a project's folder, run `swbctl start`."
    yield "Usage: swbctl [PATH]\n       swbctl COMMAND [OPTIONS]"
    alone = [(command.name, command.summary) for command in top if not command.is_group]
    yield _section("Commands", [("[PATH]", COMMANDS[""].summary), *alone])
    groups = [(group.name, ", ".join(below(group.name))) for group in top if group.is_group]
    yield _section("Groups of commands", groups)
    yield _section("Options of every command", ((o.form, o.help) for o in COMMON))
    yield _wrapped(NAMING)
    yield _examples([*COMMANDS["start"].examples(), *COMMANDS["help"].examples()])


def _page(command: Command) -> Iterator[str]:
    yield _wrapped(command.description())
    # A no-break space keeps each option on one line.
    slots = " ".join(slot.usage().replace(" ", "\xa0") for slot in command.slots)
    usage = command.usage() if command.is_group else f"{command.title} {slots}"
    yield _wrapped(usage, "Usage: ").replace("\xa0", " ")
    if command.is_group:
        members = {word: COMMANDS[f"{command.name} {word}"] for word in below(command.name)}
        yield _section("Commands", ((word, member.summary) for word, member in members.items()))
        yield _examples([member.examples()[0] for member in members.values()][:3])
        return
    yield _section("Options", ((o.form, o.help) for o in (*command.options, *COMMON[:3])))
    yield f"JSON: {command.json}" if command.json else ""
    yield _examples(command.examples())


def _section(title: str, entries: Iterable[tuple[str, str]]) -> str:
    rows = list(entries)
    width = max(len(name) for name, _ in rows)
    return "\n".join([f"{title}:", *(_wrapped(help, f"  {name:{width}}  ") for name, help in rows)])


def _examples(examples: list[str]) -> str:
    return "\n  ".join(["Examples:", *examples])


def _wrapped(text: str, lead: str = "") -> str:
    width = min(max(shutil.get_terminal_size().columns - 1, len(lead) + 20), _WIDEST)
    return textwrap.fill(
        text.strip(),
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )
