"""Draws the tray icon and the badges. Each badge has its own shape as well as its own colour."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from switchboard.model.frames import Badge
from switchboard_desktop.entries import ICON

_SIZES = 16, 22, 24, 32, 44, 48, 64  # drawn at each, so that no panel has to scale
_GRID = 16
_DARK, _LIGHT = "#1b212b", "#ffffff"
# The disc's colour, then the colour and the strokes of its mark.
_BADGES: dict[Badge, tuple[str, str, list[tuple[float, float, float, float]]]] = {
    Badge.NEEDS_INPUT: ("#ffb020", _DARK, [(8, 4, 8, 8.5), (8, 12, 8, 12.01)]),
    Badge.WORKING: ("#2f81f7", _LIGHT, [(6.5, 4.8, 10.2, 8), (10.2, 8, 6.5, 11.2)]),
    Badge.READY: ("#22a355", _LIGHT, [(4.6, 8.3, 7, 10.7), (7, 10.7, 11.4, 5.6)]),
    Badge.STALE: ("#a371f7", _LIGHT, [(4.5, 8, 4.51, 8), (8, 8, 8.01, 8), (11.5, 8, 11.51, 8)]),
    Badge.STOPPED: ("#8b949e", _LIGHT, [(5, 8, 11, 8)]),
    Badge.OFFLINE: ("#6e7681", _LIGHT, [(5.3, 5.3, 10.7, 10.7), (10.7, 5.3, 5.3, 10.7)]),
}


@cache
def tray(shown: Badge | None) -> QIcon:
    """The logo has a dark face and a light rim, so it stands out on any panel."""
    logo = QIcon(str(ICON))

    def draw(painter: QPainter, size: int) -> None:
        logo.paint(painter, QRect(0, 0, size, size))
        if shown:
            side = round(size * 0.68)
            painter.translate(size - side, size - side)
            _disc(painter, side, shown, QPen(QColor(_DARK), 1))

    return _icon(draw, _SIZES)


@cache
def badge(shown: Badge | None) -> QIcon:
    if shown is None:
        return QIcon()
    no_rim = QPen(Qt.PenStyle.NoPen)
    return _icon(lambda painter, size: _disc(painter, size, shown, no_rim), (16, 24, 32, 48))


def _icon(draw: Callable[[QPainter, int], None], sizes: tuple[int, ...]) -> QIcon:
    icon = QIcon()
    for size in sizes:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw(painter, size)
        icon.addPixmap(pixmap)
    return icon


def _disc(painter: QPainter, size: int, shown: Badge, rim: QPen) -> None:
    fill, ink, strokes = _BADGES[shown]
    painter.scale(size / _GRID, size / _GRID)
    painter.setPen(rim)
    painter.setBrush(QColor(fill))
    painter.drawEllipse(QRectF(0.5, 0.5, _GRID - 1, _GRID - 1))
    painter.setPen(QPen(QColor(ink), 2.2, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    for stroke in strokes:
        painter.drawLine(QLineF(*stroke))
