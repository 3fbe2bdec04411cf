"""Scrolls through blocks of text, laying out only those that come on screen."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import zip_longest

from swbctl.navigator.kit.canvas import Canvas
from swbctl.navigator.kit.cells import Line, clean, fit, length, spread, wrap
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.theme import ACCENT, MATCH, QUIET, STRONG

Block = Callable[[int], list[Line]]  # its lines at a width; at least one


def words(text: str, style: str = "") -> Block:
    return lambda width: wrap(text, width, style)


BLANK = words("")


def section(title: str, style: str = ACCENT, aside: str = "") -> Block:
    def lines(width: int) -> list[Line]:
        name = fit([(f"{style} {STRONG}", clean(title)), (QUIET, aside and f" {aside}")], width - 2)
        return [[*name, (QUIET, " " + "─" * (width - length(name) - 1))]]

    return lines


def pair(name: str, text: str, indent: int, style: str = QUIET) -> Block:
    """`text`, hanging from `name`."""

    def lines(width: int) -> list[Line]:
        first, *rest = wrap(text, width, "", [("", " " * indent)])
        return [[(style, name.ljust(indent)), *first[1:]], *rest]

    return lines


def columns(items: Sequence[Block], narrowest: int) -> Block:
    """Side by side where there is room, reading down."""

    def lines(width: int) -> list[Line]:
        count = max(1, min(width // narrowest, 3))
        each, tall = width // count, -(-len(items) // count)
        stacks = [
            [line for item in items[start : start + tall] for line in item(each - 1)]
            for start in range(0, len(items), tall)
        ]
        rows = zip_longest(*stacks)
        return [[part for line in row for part in spread(line or [], [], each)] for row in rows]

    return lines


class Document(Canvas):
    """The place is a block and a line in it, so that it survives a resize."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[Block] = [BLANK]
        self.block = self.line = 0
        self._laid = lru_cache(512)(lambda block, width: block(width))
        self._pending = 0  # lines still to scroll, once the width is known
        self.at_end = True
        self.seeking = False  # next time, start near the first match in the block

    def show(self, blocks: Sequence[Block], block: int = 0, line: int = 0) -> None:
        self.blocks, self.block, self.line = blocks or [BLANK], block, line

    def scroll(self, step: int) -> None:
        self._pending += step

    def jump(self, block: int, line: int = 0) -> None:
        self.block, self.line, self._pending, self.seeking = block, line, 0, False

    def to_end(self) -> None:
        self.jump(len(self.blocks) - 1, 1 << 30)

    def wheel(self, step: int) -> None:
        self.scroll(3 * step)

    def keys(self) -> list[Key]:
        page = max(self.height - 1, 1)
        steps = {"down j enter": 1, "up k": -1, "pagedown space c-f": page, "pageup b c-b": -page}
        steps |= {"c-d": page // 2, "c-u": -page // 2}
        return [
            *(Key(names, "", self.scroll, step) for names, step in steps.items()),
            Key("home g", "", self.jump, 0),
            Key("end G", "", self.to_end),
        ]

    def place(self) -> str:
        if not self.block and not self.line:
            return "" if self.at_end else "↓ more"
        part = (self.block + self.line / len(self._lines_of(self.block))) / len(self.blocks)
        return "end" if self.at_end else f"↓ {part:.0%}"

    def draw(self) -> list[Line]:
        if self.seeking:
            rows = enumerate(self._lines_of(self.block))
            first = next((row for row, line in rows if any(part[0] == MATCH for part in line)), 0)
            self.seeking, self._pending = False, first - self.height // 3
        self._advance(self._pending)
        self._pending = 0
        if len(lines := self._screenful()) < self.height:
            self._advance(len(lines) - self.height)
            lines = self._screenful()
        self.at_end = len(lines) <= self.height
        return [[("", " "), *line] for line in lines]

    def _lines_of(self, block: int) -> list[Line]:
        lines: list[Line] = self._laid(self.blocks[block], self.width - 2)
        return lines

    def _screenful(self) -> list[Line]:
        """From the place on: one line more than fits, if there is one."""
        lines = self._lines_of(self.block)[self.line : self.line + self.height + 1]
        for block in range(self.block + 1, len(self.blocks)):
            if len(lines) > self.height:
                break
            lines += self._lines_of(block)[: self.height + 1]
        return lines

    def _advance(self, step: int) -> None:
        self.line = min(self.line, len(self._lines_of(self.block)) - 1) + step
        while self.line < 0 and self.block:
            self.block -= 1
            self.line += len(self._lines_of(self.block))
        while self.line >= len(self._lines_of(self.block)) and self.block + 1 < len(self.blocks):
            self.line -= len(self._lines_of(self.block))
            self.block += 1
        self.line = max(0, min(self.line, len(self._lines_of(self.block)) - 1))
