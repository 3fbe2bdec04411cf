"""A place to type, with prompt_toolkit's editing keys."""

from collections.abc import Callable

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.layout import BufferControl, Dimension, Window

from swbctl.navigator.kit import theme
from swbctl.navigator.kit.cells import Line

NEW_LINE = "c-j"  # Shift+Enter and Alt+Enter are read as this


class Field:
    """One of several `lines` fills the room that is left."""

    def __init__(
        self, text: str = "", *, lines: bool = False, changed: Callable[[], None] = lambda: None
    ) -> None:
        self.buffer = Buffer(document=Document(text), multiline=lines)
        self.buffer.on_text_changed += lambda _: changed()
        self.window = Window(
            BufferControl(self.buffer, focus_on_click=True, include_default_input_processors=False),
            height=Dimension(min=1, preferred=1) if lines else Dimension(min=1, max=3),
            dont_extend_height=not lines,
            wrap_lines=True,
            get_line_prefix=self._margin,
        )

    @property
    def text(self) -> str:
        return self.buffer.text

    def set(self, text: str) -> None:
        self.buffer.document = Document(text)

    def _margin(self, line: int, wrapped: int) -> Line:
        prompt = " › " if theme.UNICODE else " > "
        return [(theme.KEY, "   " if line or wrapped else prompt)]
