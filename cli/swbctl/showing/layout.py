"""Tables and colour. Whatever passes through here is made safe for a terminal.

rich measures the cells. Its own tables take 60 ms to import and a millisecond a row.
"""

import os
import textwrap
import time
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache

from rich.cells import cell_len, set_cell_size

from swbctl import output
from swbctl.phrases import unit_of
from switchboard.text import printable

_GAP = "  "
_NARROWEST, _ROOMY = 12, 28


class Tone(StrEnum):
    PLAIN = ""
    STRONG = "1"
    FAINT = "2"
    BAD = "31"
    GOOD = "32"
    WARNING = "33"
    BUSY = "36"


Cell = str | tuple[str, Tone]
_Row = list[tuple[str, Tone]]
_BLANK = "", Tone.PLAIN


def paint(text: str, tone: Tone = Tone.PLAIN) -> str:
    text = printable(text)
    return f"\x1b[{tone}m{text}\x1b[0m" if tone and text and _coloured() else text


def table(rows: Iterable[Sequence[Cell]], heads: Sequence[str] = (), empty: str = "") -> list[str]:
    """Columns in line. On a terminal the last one is cut to fit, or with no heads is wrapped."""
    body = [[_flat(cell) for cell in row] for row in rows]
    if not body:
        return [empty] if empty else []
    used = [any(text for text, _ in column) for column in zip(*body, strict=True)]
    if heads:
        body.insert(0, [(head, Tone.FAINT) for head in heads])
    body = [[cell for cell, wanted in zip(row, used, strict=True) if wanted] for row in body]
    widths = [max(cell_len(text) for text, _ in column) for column in zip(*body, strict=True)]
    if not (output.on_terminal() and (columns := os.get_terminal_size().columns)):
        return [_row(row, widths) for row in body]
    indent = sum(widths[:-1]) + len(_GAP) * (len(widths) - 1)
    if not heads:
        return [_row(part, widths) for row in body for part in _folded(row, indent)]
    return _fitted(body, widths, columns - indent)


def facts(pairs: Iterable[tuple[str, Cell | None]]) -> list[str]:
    """Names and values, without those that have no value."""
    return table([(name, Tone.FAINT), value] for name, value in pairs if value)


def wrapped(text: str, indent: int) -> list[str]:
    """To fit a terminal. A word, such as a path, stays whole so that it can be copied."""
    room = max((os.get_terminal_size().columns or 80) - indent, _NARROWEST)
    lines = textwrap.wrap(printable(text), room, break_long_words=False, break_on_hyphens=False)
    return lines or [""]


def passages(pairs: Iterable[tuple[str, str | None]]) -> Iterator[str]:
    """Each text under its heading, after a blank line."""
    for heading, text in pairs:
        if text:
            yield from ("", paint(heading, Tone.STRONG), paint(text.rstrip()))


def age(moment: float) -> str:
    seconds = max(0, int(time.time() - moment))
    size, unit = unit_of(seconds)
    return f"{seconds // size}{unit}" if seconds >= size else f"{seconds}s"


def _flat(cell: Cell) -> tuple[str, Tone]:
    text, tone = (cell, Tone.PLAIN) if isinstance(cell, str) else cell
    return printable(text).replace("\n", " ").replace("\t", " "), tone


def _fitted(body: list[_Row], widths: list[int], room: int) -> list[str]:
    """A name is there to be copied. One that would crowd out the last column gets its own line."""
    wide = widths.index(max(widths[:-1], default=widths[0]))
    lacking = min(widths[-1], _ROOMY) - room
    spared = max(0, min(lacking, widths[wide] - _NARROWEST))
    narrow = [width - spared * (place == wide) for place, width in enumerate(widths)]
    narrow[-1] = min(widths[-1], max(room + spared, _NARROWEST))
    lines = []
    for row in body:
        if wide < len(row) - 1 and cell_len(row[wide][0]) > narrow[wide]:
            lines.append(_row(row[: wide + 1], widths[: wide + 1]))
            row = [_BLANK] * (wide + 1) + row[wide + 1 :]
        lines.append(_row(row, narrow))
    return lines


def _folded(row: _Row, indent: int) -> Iterator[_Row]:
    *lead, (text, tone) = row
    for line in wrapped(text, indent):
        yield [*lead, (line, tone)]
        lead = [_BLANK] * len(lead)


def _row(cells: _Row, widths: list[int]) -> str:
    parts = []
    for (text, tone), width in zip(cells, widths, strict=True):
        spare = width - cell_len(text)
        shown = text if spare >= 0 else set_cell_size(text, width - 1) + "…"
        parts.append(paint(shown, tone) + " " * spare)
    return _GAP.join(parts).rstrip(" ")


@cache
def _coloured() -> bool:
    return output.on_terminal() and not os.environ.get("NO_COLOR")
