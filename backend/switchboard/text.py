"""Makes titles and agent output safe to put on a terminal."""

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], "\ufffd")
_DIRECTION_OVERRIDES = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)], "")
_SHOWN = _CONTROLS | _DIRECTION_OVERRIDES | {0x09: "\t", 0x0A: "\n", 0x0D: "", 0x1B: "␛"}


def printable(text: str) -> str:
    """`text` with its lines and tabs, and nothing that a terminal would obey."""
    return text.translate(_SHOWN)


def one_line(text: str, most: int = 200) -> str:
    """The start of `text` as a printable line of at most `most` characters."""
    line = " ".join(printable(text[: most * 8]).split())
    return line if len(line) <= most else line[: most - 1] + "…"
