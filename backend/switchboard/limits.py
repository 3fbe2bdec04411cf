"""The stated limits on what users and agents send."""

from switchboard.errors import BadInput

TITLE_CHARACTERS = 200
TEXT_BYTES = 64 * 1024
CONFIG_BYTES = 1024 * 1024
REQUEST_BYTES = 4 * 1024 * 1024
HOOK_EVENT_BYTES = 32 * 1024 * 1024


def title(value: str, name: str = "title") -> str:
    """`value` on one line, if it is within the limit."""
    if len(value) > TITLE_CHARACTERS:
        raise BadInput(
            "too_long",
            f"The {name} has {len(value)} characters; the limit is {TITLE_CHARACTERS}.",
            f"Shorten the {name}.",
        )
    return " ".join(text(value, name).split())


def text(value: str, name: str, *, optional: bool = False) -> str:
    """`value`, if it is within the limit for a brief, summary or prompt."""
    if len(value.encode()) > TEXT_BYTES:
        raise too_long(name)
    if not optional and not value.strip():
        raise BadInput("empty", f"The {name} is empty.", f"Give a {name}.")
    return value


def too_long(name: str) -> BadInput:
    return BadInput(
        "too_long",
        f"The {name} is over the limit of 64 KiB.",
        f"Put the detail in a file and name that file in the {name}.",
    )
