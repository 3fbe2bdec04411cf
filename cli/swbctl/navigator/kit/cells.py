"""Measures, cuts and wraps styled text by display cells."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from switchboard.text import printable

# A style, a text, and perhaps what a click on it does.
Line = list[tuple[str, str] | tuple[str, str, Callable[[], object]]]

# Terminals and tmux versions disagree on how wide joined emoji and flags are, so they are
# drawn as their parts.
_STEADY: dict[int, str] = dict.fromkeys([0x200D, 0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)], "")
_STEADY |= {0x1F1E6 + letter: chr(ord("A") + letter) for letter in range(26)} | {0xA0: " "}
_WORDS = re.compile(r" +|[^ ]+")


def clean(text: str) -> str:
    """Anyone's text as one line that every terminal draws alike."""
    if text.isascii() and text.isprintable():
        return text
    return printable(text).translate(_STEADY).expandtabs(4).replace("\n", " ")


def cells(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_width, text))


def length(line: Line) -> int:
    return sum(cells(fragment[1]) for fragment in line)


def fit(line: Line, width: int) -> Line:
    """`line`, cut with an ellipsis if it is wider than `width`."""
    if length(line) <= width:
        return line
    kept: Line = []
    for fragment in line:
        if cells(fragment[1]) >= width:
            start = _start(fragment[1], width - 1) + "…" * (width > 0)
            return [*kept, (fragment[0], start)]
        kept.append(fragment)
        width -= cells(fragment[1])
    return kept


def spread(left: Line, right: Line, width: int) -> Line:
    """Exactly `width` cells, with `right` at the edge. `left` gives way."""
    right = fit(right, width * 2 // 3)
    room = width - length(right)
    left = fit(left, room - bool(right))
    return [*left, ("", " " * (room - length(left))), *right]


def wrap(text: str, width: int, style: str = "", margin: Line | None = None) -> list[Line]:
    """Lines of at most `width` cells with their margin, broken between words where possible."""
    margin = margin or []
    room = max(width - length(margin), 2)
    rows = (row for paragraph in text.split("\n") for row in _rows(clean(paragraph), room))
    return [[*margin, (style, row)] for row in rows]


def flow(items: Iterable[Line], width: int) -> list[Line]:
    """Items side by side, on as many lines as they need."""
    lines: list[Line] = []
    for item in items:
        if lines and length(lines[-1]) + 2 + length(item) <= width:
            lines[-1] += [("", "  "), *item]
        else:
            lines.append([("", " "), *item])
    return lines


def restyled(line: Line, style: str) -> Line:
    return [(style, fragment[1]) for fragment in line]


def clickable(line: Line, action: Callable[[], object]) -> Line:
    return [(fragment[0], fragment[1], action) for fragment in line]


@cache
def _width(character: str) -> int:
    joins = "\u1160" <= character <= "\u11ff"  # the later letters of a Hangul syllable
    if joins or unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _start(text: str, width: int) -> str:
    for index, character in enumerate(text):
        if (width := width - _width(character)) < 0:
            return text[:index]
    return text


def _rows(paragraph: str, width: int) -> Iterable[str]:
    row, used = "", 0
    for word in _WORDS.findall(paragraph):
        size = cells(word)
        if used + size <= width:
            row, used = row + word, used + size
        elif size <= width:
            yield row.rstrip()
            row, used = ("", 0) if word[0] == " " else (word, size)
        else:
            for character in word:
                if used + (size := _width(character)) > width:
                    yield row
                    row, used = "", 0
                row, used = row + character, used + size
    if row or not paragraph:
        yield row
