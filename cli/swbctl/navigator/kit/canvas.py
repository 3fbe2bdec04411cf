"""A part of the screen that is drawn by a function, and that reports clicks by row."""

from collections.abc import Callable

from prompt_toolkit.layout import UIContent, UIControl, Window
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from swbctl.navigator.kit import theme
from swbctl.navigator.kit.cells import Line, cells

_WHEEL = {MouseEventType.SCROLL_UP: -1, MouseEventType.SCROLL_DOWN: 1}


class Canvas(UIControl):
    """Fills the room that is left. Subclasses draw only what fits in it."""

    def __init__(self) -> None:
        self.window = Window(self, always_hide_cursor=True)
        self.width = self.height = 1
        self._lines: list[Line] = []

    def draw(self) -> list[Line]:
        raise NotImplementedError

    def wheel(self, step: int) -> None:
        pass

    def click(self, row: int, button: MouseButton) -> None:
        pass

    def is_focusable(self) -> bool:
        return True

    def create_content(self, width: int, height: int) -> UIContent:
        self.width, self.height = width, height
        self._lines = self.draw()[:height]
        self._lines += [[]] * (height - len(self._lines))
        return UIContent(self._finished, line_count=height, show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> object:
        if mouse_event.event_type in _WHEEL:
            self.wheel(_WHEEL[mouse_event.event_type])
            return None
        if mouse_event.event_type is not MouseEventType.MOUSE_DOWN:
            return NotImplemented
        column, row = mouse_event.position  # the column counts characters, not cells
        for fragment in self._lines[row]:
            if (column := column - len(fragment[1])) < 0:
                if len(fragment) == 3 and fragment[2](mouse_event) is None:
                    return None
                break
        self.click(row, mouse_event.button)
        return None

    def _finished(self, row: int) -> Line:
        line = self._lines[row]
        if not theme.UNICODE:
            line = [(fragment[0], fragment[1].translate(theme.ASCII)) for fragment in line]
        return [*line, ("", " ")]  # a click past the end of a line lands on this space


class Strip(Canvas):
    """As tall as the lines that `lines(width)` gives."""

    def __init__(self, lines: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._make = lines
        self.window.dont_extend_height = self.window.always_hide_cursor

    def draw(self) -> list[Line]:
        return self._make(self.width)

    def preferred_height(self, width: int, *_: object, **__: object) -> int:
        return len(self._make(width))


def rule(width: int, label: Line | None = None) -> Line:
    """A line across, with `label` near its right end."""
    if not label:
        return [(theme.QUIET, "─" * width)]
    room = width - sum(cells(fragment[1]) for fragment in label) - 3
    return [(theme.QUIET, "─" * room + " "), *label, (theme.QUIET, " ─")]
