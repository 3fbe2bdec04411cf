"""Says what a mistyped command or flag was probably meant to be."""

from difflib import get_close_matches

from swbctl.commands import COMMANDS, below
from swbctl.parsing import Line
from switchboard.errors import BadInput
from switchboard.text import one_line

_LIKENESS = 0.7


def mistake_in(line: Line) -> BadInput:
    """The earliest mistake, since a wrong command makes its flags unknown too."""
    command = line.command
    if command.is_group:
        return _in_group(line)
    word = next((word for option, word in line.given if not option.flag and word), "")
    if not command.name and (mistake := _unknown_command(word, "".join(line.surplus[:1]))):
        return mistake
    if line.unknown:
        message = f"{command.title} has no option {one_line(line.unknown[0])}."
        if near := get_close_matches(line.unknown[0], line.flags, 1, _LIKENESS):
            return BadInput("usage", message, f"Did you mean {near[0]}?")
        return line.misuse(message)
    if not command.name:
        message = f"There is no command {one_line(word)!r}."
        return BadInput("usage", message, "`swbctl --help` lists them.")
    message = f"{command.title} does not take {one_line(line.surplus[0])!r}."
    if "--frame" in line.flags and not line.has("--frame"):
        message += f" If that is the frame, write --frame {one_line(line.surplus[0])}."
    return line.misuse(message)


def _in_group(line: Line) -> BadInput:
    group, names = line.command, below(line.command.name)
    every = f"Its commands are {', '.join(names)}."
    if not line.surplus:
        return BadInput("usage", f"{group.title} needs a command.", every)
    word = line.surplus[0]
    near = [f"{group.name} {name}" for name in get_close_matches(word, names, 1, _LIKENESS)]
    remedy = _did_you_mean(_ending_in(word) or near) or every
    return BadInput("usage", f"{group.title} has no command {one_line(word)!r}.", remedy)


def unknown_word(word: str) -> BadInput:
    return _unknown_command(word) or BadInput(
        "usage",
        f"{one_line(word)!r} is not a command, a folder or a project.",
        "See `swbctl --help` and `swbctl project list`.",
    )


def _unknown_command(word: str, following: str = "") -> BadInput | None:
    """The error for a first word that is like a command's name."""
    near = get_close_matches(word, below(""), 1, _LIKENESS)
    near = [name if (name := f"{n} {following}") in COMMANDS else n for n in near]
    if remedy := _did_you_mean(_ending_in(word) or near):
        return BadInput("usage", f"{one_line(word)!r} is not a command or a folder.", remedy)
    return None


def _ending_in(word: str) -> list[str]:
    return [name for name in COMMANDS if name.endswith(f" {word}")]


def _did_you_mean(names: list[str]) -> str:
    return f"Did you mean {' or '.join(f'`swbctl {name}`' for name in names)}?" if names else ""
