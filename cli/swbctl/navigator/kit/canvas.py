"""A part of the screen that is drawn by a function, and that reports clicks by row."""

from collections.abc import Callable

from swbctl.navigator.kit import theme
from swbctl.navigator.kit.cells import Line, cells, length
from swbctl.navigator.kit.keyboard import LEFT, WHEEL_DOWN, WHEEL_UP


class Canvas:
    """Blank. Subclasses draw only what fits in `width` by `height`."""

    def __init__(self) -> None:
        self.width = self.height = 1
        self._lines: list[Line] = []

    def wanted(self, width: int) -> int | None:
        """Its height, or None to fill the room that is left."""
        return None

    def draw(self) -> list[Line]:
        return []

    def wheel(self, step: int) -> None:
        pass

    def click(self, x: int, y: int, button: int) -> None:
        pass

    def render(self, width: int, height: int) -> list[Line]:
        self.width, self.height = width, height
        self._lines = self.draw()[:height] if height else []
        self._lines += [[]] * (height - len(self._lines))
        return self._lines

    def mouse(self, x: int, y: int, button: int) -> None:
        if button in (WHEEL_UP, WHEEL_DOWN):
            return self.wheel(1 if button == WHEEL_DOWN else -1)
        start = 0
        for fragment in self._lines[y]:
            end = start + cells(fragment[1])
            if start <= x < end and len(fragment) == 3 and button == LEFT:
                fragment[2]()
                return None
            start = end
        return self.click(x, y, button)


class Strip(Canvas):
    """As tall as the lines that `lines(width)` gives."""

    def __init__(self, lines: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._make = lines

    def wanted(self, width: int) -> int:
        return len(self._make(width))

    def draw(self) -> list[Line]:
        return self._make(self.width)


def stacked(parts: list[Canvas], width: int, height: int) -> list[Line]:
    """Those that fill the room are drawn first, so that the others can say how far they scroll."""
    wanted = {part: part.wanted(width) for part in parts}
    heights = {part: rows for part, rows in wanted.items() if rows is not None}
    filling = [part for part in parts if part not in heights]
    while heights and sum(heights.values()) + len(filling) > height > 0:
        tallest = max(heights, key=heights.__getitem__)
        if not heights[tallest]:
            break
        heights[tallest] -= 1
    room = max(height - sum(heights.values()), 0)
    drawn = {part: part.render(width, room // len(filling)) for part in filling}
    drawn |= {part: part.render(width, rows) for part, rows in heights.items()}
    lines = [line for part in parts for line in drawn[part]]
    return [*lines, *[[]] * (height - len(lines))][:height]


def rule(width: int, label: Line | None = None) -> Line:
    """A line across, with `label` near its right end."""
    if not label:
        return [(theme.QUIET, "─" * width)]
    return [(theme.QUIET, "─" * (width - length(label) - 3) + " "), *label, (theme.QUIET, " ─")]
