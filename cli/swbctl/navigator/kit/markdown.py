"""Markdown as styled lines. Only this module loads rich, and only when it is first drawn."""

from functools import cache
from typing import TYPE_CHECKING

from swbctl.navigator.kit import theme
from swbctl.navigator.kit.cells import Line, clean, wrap
from swbctl.navigator.kit.document import Block

if TYPE_CHECKING:
    from rich.style import Style

_LONGEST = 100_000  # characters; more would take seconds, so it is shown as it was written
_COLOURS = ("", theme.BAD, theme.GOOD, theme.URGENT, "blue", "magenta", theme.ACCENT, "")
_ATTRIBUTES = ("bold", "dim", "italic", "underline", "strike")


def markdown(text: str) -> Block:
    return lambda width: (len(text) <= _LONGEST and _rendered(text, width)) or wrap(text, width)


def _rendered(text: str, width: int) -> list[Line]:
    from markdown_it import MarkdownIt
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.theme import Theme

    source = "\n".join(map(clean, text.split("\n")))
    page = Markdown("", code_theme="ansi_light" if theme.LIGHT else "ansi_dark", hyperlinks=False)
    # rich's own parser takes `Vec<T>` for HTML and drops it, and joins the lines of a paragraph.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
    page.parsed = parser.parse(source)
    for token in (child for block in page.parsed for child in block.children or ()):
        if token.type == "softbreak":
            token.type = "hardbreak"
    for block in page.parsed:
        if block.tag == "h1":  # rich would centre it
            block.tag = "h2"
    headings = Theme({"markdown.h2": "bold underline cyan", "markdown.h3": "bold cyan"})
    rows = Console(width=width, theme=headings).render_lines(page, pad=False)
    return [[(_style(part.style), clean(part.text)) for part in row] for row in rows]


@cache
def _style(style: "Style | None") -> str:
    if style is None:
        return ""
    number = style.color.number if style.color else None
    colour = _COLOURS[number % 8] if number is not None and number < 16 else ""
    return " ".join([colour, *(name for name in _ATTRIBUTES if getattr(style, name))])
