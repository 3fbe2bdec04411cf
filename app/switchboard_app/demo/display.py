"""The scripted agent's screen: a label, the conversation, and an input box like Claude Code's."""

import os
import re
import sys
import textwrap

LABEL = "Scripted agent"
_PLAIN, _DIM, _ACCENT = "", "\x1b[38;5;246m", "\x1b[38;5;215m"
_ROWS_KEPT = 500

Row = tuple[str, str]  # style, text


class Display:
    def __init__(self, subtitle: str) -> None:
        self.draft = ""
        self.busy = False
        self.dialog: str | None = None
        self._heading = [(_ACCENT, f" {LABEL} · no model, no account"), (_DIM, f" {subtitle}")]
        self._said: list[Row] = []
        self._drawn: dict[int, str] = {}

    def open(self) -> None:
        """The alternate screen, with no cursor, no wrapping, and bracketed paste."""
        _write(f"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b]0;✳ {LABEL}\x07")
        self.draw()

    def close(self) -> None:
        _write("\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l")

    def show(self, mark: str, text: str, *, dim: bool = False) -> None:
        self._said += [(_PLAIN, ""), (_DIM if dim else _PLAIN, f"{mark} {text}")]
        del self._said[:-_ROWS_KEPT]
        self.draw()

    def clear(self) -> None:
        self._said.clear()
        self.draw()

    def flood(self, lines: int) -> None:
        for first in range(0, lines, 100):
            numbers = range(first, min(first + 100, lines))
            _write("".join(f"\r\n\x1b[3{n % 7 + 1}m{n:08}\x1b[m {'output ' * 9}" for n in numbers))
        self.redraw()

    def redraw(self) -> None:
        self._drawn = {}
        self.draw()

    def draw(self) -> None:
        columns, height = os.get_terminal_size()
        rule = _DIM + "─" * columns
        if self.dialog:
            box = [rule, *_wrapped([(_PLAIN, f" {self.dialog}")], columns)]
            cursor = 0, 0
        else:
            typed = _typed(self.draft, columns - 3)[-max(1, height // 2) :]
            hint = "" if self.draft else "esc to interrupt" if self.busy else "? for shortcuts"
            cursor = len(typed), len(typed[-1])
            typed[-1] += "\x1b[7m \x1b[27m"
            box = [rule, *typed, rule, f"{_DIM}  {hint}"]
        working = [(_PLAIN, ""), (_ACCENT, "✻ Working…")] if self.busy and not self.dialog else []
        heading = _wrapped(self._heading, columns)
        room = max(0, height - len(box) - len(heading))
        said = _wrapped([*self._said[-room:], *working, (_PLAIN, "")], columns)[-room:]
        rows = dict(enumerate([*heading, *said, *[""] * (room - len(said)), *box][-height:], 1))
        changed = ((y, row) for y, row in rows.items() if self._drawn.get(y) != row)
        painted = "".join(f"\x1b[{y}H\x1b[2K{row}\x1b[m" for y, row in changed)
        _write(f"{painted}\x1b[{height - len(box) + cursor[0] + 1};{cursor[1] + 1}H")
        self._drawn = rows


def _typed(draft: str, width: int) -> list[str]:
    mark = "!" if draft.startswith("!") else "❯"
    lines, width = _printable(draft.removeprefix("!")).split("\n"), max(1, width)
    rows = [line[at : at + width] for line in lines for at in range(0, len(line) or 1, width)]
    return [f"{mark}\N{NO-BREAK SPACE}{rows[0]}", *(f"  {row}" for row in rows[1:])]


def _wrapped(rows: list[Row], columns: int) -> list[str]:
    wrapped = []
    for style, text in rows:
        for line in _printable(text).replace("\n", "\n  ").split("\n"):
            fits = len(line) < columns or columns < 8
            parts = [line] if fits else textwrap.wrap(line, columns - 1, subsequent_indent="  ")
            wrapped += [style + part for part in parts]
    return wrapped


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()
