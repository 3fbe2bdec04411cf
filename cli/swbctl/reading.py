"""Turns an option's word into its value. Each reader is named by a row of the registry."""

import math
from uuid import UUID

from swbctl.commands.shapes import Option
from switchboard import limits
from switchboard.errors import BadInput

_STDIN = 0


def text_file(path: str, option: Option) -> str:
    return bounded_text(path, option.called).rstrip()


def bounded_text(path: str, called: str) -> str:
    """The text of a file, or of standard input for `-`, read no further than the limit."""
    source, name = (_STDIN, "standard input") if path == "-" else (path, path)
    try:
        with open(source, encoding="utf-8-sig", closefd=path != "-") as file:
            text = file.read(limits.TEXT_BYTES + 1)
    except OSError as error:
        remedy = "Name a readable file, or - for standard input."
        raise BadInput("unreadable", f"Cannot read {name}: {error.strerror}.", remedy) from None
    except UnicodeDecodeError:
        message = f"The text in {name} is not UTF-8."
        raise BadInput("not_text", message, "Save it as UTF-8.") from None
    if len(text.encode()) > limits.TEXT_BYTES:
        raise limits.too_long(called)
    if "\0" in text:
        message = f"There is a NUL byte in {name}, as in a binary file or in UTF-16."
        raise BadInput("not_text", message, "Save it as plain UTF-8 text.")
    return text


def amount(word: str, option: Option) -> float:
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        message = f"{option.name} takes a number that is not negative, not {word!r}."
        raise BadInput("usage", message, f"For example: {option.name} 2.5")
    return number


def count(word: str, option: Option) -> int:
    if not (word.isdecimal() and len(word) < 10):
        message = f"{option.name} takes a whole number, not {word!r}."
        raise BadInput("usage", message, f"For example: {option.name} 20")
    return int(word)


def uuid(word: str, option: Option) -> str:
    try:
        return str(UUID(word))
    except ValueError:
        message = f"{option.name} takes a UUID, not {word!r}."
        raise BadInput("usage", message, "Make one with `uuidgen`.") from None
