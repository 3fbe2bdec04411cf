"""Draws an emulated screen as an image, in DejaVu Sans Mono."""

from functools import cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

WIDTH, HEIGHT, MARGIN = 9, 18, 12
INK, PAPER = "#d5d8de", "#16181d"
_NAMED = {
    "black": "#22252b",
    "brightblack": "#767d8b",
    "red": "#ef6b73",
    "green": "#8fcb7b",
    "brown": "#e8c06a",
    "blue": "#68a9f0",
    "magenta": "#c68ae6",
    "cyan": "#5cc4d0",
    "white": INK,
}


def draw(screen) -> Image.Image:
    size = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, PAPER)
    pen = ImageDraw.Draw(image)
    cursor = None if screen.cursor.hidden else (screen.cursor.x, screen.cursor.y)
    for y in range(screen.lines):
        for x in reversed(range(screen.columns)):  # a wide character overlaps the next cell
            cell = screen.buffer[y][x]
            ink, paper = _colour(cell.fg, INK), _colour(cell.bg, PAPER)
            if cell.reverse != ((x, y) == cursor):
                ink, paper = paper, ink
            if cell.blink:
                ink = tuple((3 * a + 2 * b) // 5 for a, b in zip(ink, paper, strict=True))
            left, top = MARGIN + x * WIDTH, MARGIN + y * HEIGHT
            pen.rectangle((left, top, left + WIDTH - 1, top + HEIGHT - 1), paper)
            if cell.data.strip():
                pen.text((left, top), cell.data, ink, _font(cell.bold))
    return image


def _colour(name: str, default: str) -> tuple[int, ...]:
    named = _NAMED.get(name) or _NAMED.get(name.removeprefix("bright").removeprefix("bfight"))
    return ImageColor.getrgb(default if name == "default" else named or f"#{name}")


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(f"DejaVuSansMono{'-Bold' if bold else ''}.ttf", 15)
