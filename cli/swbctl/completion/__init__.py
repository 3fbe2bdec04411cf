"""Tab completion. Each shell's script only passes the words so far to `swbctl __complete`."""

import json
import signal
from collections.abc import Iterable
from pathlib import Path

from swbctl import output
from swbctl.calls import Call
from swbctl.commands import COMMANDS, below, find
from swbctl.commands.shapes import Command, Option
from swbctl.parsing import Line
from switchboard.errors import SwitchboardError
from switchboard.text import one_line

Offer = tuple[str, str]  # a word, and what it is

# For each kind of live name: the command that lists them, and the fields to offer.
_LIVE: dict[str, tuple[str, dict[str, object], str, str]] = {
    "frames": ("frame list", {}, "name", "title"),
    "all frames": ("frame list", {"all": True}, "name", "title"),
    "projects": ("project list", {}, "name", "path"),
    "views": ("view list", {}, "name", "mode"),
    "recoveries": ("recovery list", {}, "id", "message"),
    "profiles": ("profile list", {}, "name", "kind"),
    "hosts": ("host list", {}, "name", "target"),
}
_PATHS = {"files": "files", "folders": "folders", "projects": "folders"}
_PATIENCE = 3  # seconds, after which a busy backend costs the names and not the shell


def script(call: Call) -> int:
    shell = call.arguments["shell"]
    text = Path(__file__).with_name(f"swbctl.{shell}").read_text()
    output.either({"shell": shell, "script": text}, text, as_json=call.as_json)
    return 0


def answer(words: list[str]) -> int:
    """Prints which paths the shell should add (files, folders or none), then one offer a line."""
    signal.alarm(_PATIENCE)
    *before, current = words or [""]
    flag, equals, attached = current.partition("=")
    if equals and flag.startswith("--"):
        before, current = [*before, flag], attached
    line = Line(*find(before))
    paths, offers = _offers(line, before[-1] if before else "", current)
    fitting = (f"{word}\t{one_line(about, 80)}" for word, about in offers if _fits(word, current))
    output.text("".join(f"{each}\n" for each in (paths, *fitting)))
    return 0


def _offers(line: Line, previous: str, current: str) -> tuple[str, Iterable[Offer]]:
    command = line.command
    if (option := line.flags.get(previous)) and option.takes and not line.past_flags:
        return _values(option, line)
    if current.startswith("-") or not (command.is_group or line.unfilled):
        return "none", _flags(line)
    if command.is_group:
        return "none", _members(command.name)
    if not command.name and not current:
        return "none", _members("")
    paths, values = _values(line.unfilled[0], line)
    return paths, [*([] if command.name else _members("")), *values]


def _flags(line: Line) -> Iterable[Offer]:
    given = {option for option, _ in line.given if not option.repeats}
    spent = given.union(*(slot.options for slot in line.command.slots if given & {*slot.options}))
    return ((flag, option.help) for flag, option in line.flags.items() if option not in spent)


def _members(group: str) -> Iterable[Offer]:
    return ((word, COMMANDS[f"{group} {word}".strip()].summary) for word in below(group))


def _values(option: Option, line: Line) -> tuple[str, Iterable[Offer]]:
    given = {each.field: word for each, word in line.given}
    if option.offers == "commands":
        return "none", _members(given.get("command") or "")
    if option.offers not in _LIVE:
        return _PATHS.get(option.offers, "none"), ((choice, "") for choice in option.choices)
    name, arguments, word, about = _LIVE[option.offers]
    listed = _listed(COMMANDS[name], arguments, given.get("host"))
    return _PATHS.get(option.offers, "none"), ((each[word], each[about]) for each in listed)


def _listed(
    command: Command, arguments: dict[str, object], host: str | None
) -> list[dict[str, str]]:
    """Nothing while the backend is down: a key should not start it."""
    try:
        call = Call(command, arguments, as_json=True, host=host)
        return list(json.loads(call.answer(start=False)))
    except SwitchboardError:
        return []


def _fits(word: str, current: str) -> bool:
    return word.startswith(current) and word.isprintable()
