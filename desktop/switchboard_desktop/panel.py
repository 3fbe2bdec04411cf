"""The icon on the panel, whichever tray protocol the panel speaks and whenever it starts."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtWidgets import QSystemTrayIcon

from switchboard.model.frames import Badge
from switchboard_desktop import icons
from switchboard_desktop.choices import Choice
from switchboard_desktop.menu import Menu, for_panel, for_qt
from switchboard_desktop.outline import Row

_WATCHER = "org.kde.StatusNotifierWatcher"
_Reason = QSystemTrayIcon.ActivationReason


class Panel:
    def __init__(self, chosen: Callable[[Choice], object]) -> None:
        self._chosen = chosen
        self._wayland = QGuiApplication.platformName().startswith("wayland")
        self._over_bus = False
        self._balloon_clicked: Callable[[], object] = lambda: None
        self._rows: Sequence[Row] = ()
        self._face: tuple[Badge | None, str] = (None, "")
        self._icon: QSystemTrayIcon | None = None
        self._menu: Menu | None = None
        self._own_menu: Menu | None = None  # drawn here, when the panel only reports a click

    async def appear(self) -> None:
        over_bus = False
        if sys.platform == "linux":
            from switchboard_desktop.bus import DAEMON

            with suppress(OSError):
                await DAEMON.listen(lambda change: self._place(bool(change.body[2])), _WATCHER)
                over_bus = (await DAEMON.call("NameHasOwner", "s", _WATCHER)).body[0]
        self._place(over_bus)

    def present(self) -> bool:
        return self._over_bus or (not self._wayland and QSystemTrayIcon.isSystemTrayAvailable())

    def show(self, rows: Sequence[Row], badge: Badge | None, summary: str) -> None:
        self._rows = rows
        for menu in filter(None, (self._menu, self._own_menu)):
            menu.show_rows(rows)
        if (badge, summary) != self._face:
            self._face = badge, summary
            self._draw_face()

    def balloon(self, title: str, text: str, clicked: Callable[[], object]) -> None:
        """Qt's own kind of notification: no button, and it cannot be withdrawn."""
        self._balloon_clicked = clicked
        if self._icon:
            self._icon.showMessage(title, text, icons.tray(None))

    def _place(self, over_bus: bool) -> None:
        """Qt picks the protocol when an icon is made, so a new kind of panel needs a new icon."""
        if self._icon and self._menu:
            self._icon.hide()
            self._icon.deleteLater()
            self._menu.deleteLater()
        self._over_bus = over_bus
        self._menu = Menu(self._chosen, for_panel if over_bus else for_qt)
        self._menu.show_rows(self._rows)
        self._icon = QSystemTrayIcon()
        self._icon.setContextMenu(self._menu)
        self._icon.activated.connect(self._clicked)
        self._icon.messageClicked.connect(lambda: self._balloon_clicked())
        self._draw_face()
        self._icon.show()

    def _draw_face(self) -> None:
        if self._icon:
            self._icon.setIcon(icons.tray(self._face[0]))
            self._icon.setToolTip(f"Switchboard: {self._face[1]}")

    def _clicked(self, reason: _Reason) -> None:
        asked = reason is _Reason.Trigger or (self._over_bus and reason is _Reason.Context)
        if not asked or sys.platform == "darwin":  # macOS opens the menu on any click
            return
        if self._own_menu:
            was_open = self._own_menu.isVisible()
            self._own_menu.close()
            if was_open:
                return
        self._own_menu = menu = Menu(self._chosen)
        menu.show_rows(self._rows)
        if self._wayland:
            # A Wayland popup needs a parent window, and a tray has none: show a small window.
            menu.setWindowFlags(Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
            menu.setWindowTitle("Switchboard")
            menu.setFixedSize(menu.sizeHint().expandedTo(menu.minimumSize()))
            menu.triggered.connect(menu.close)
            menu.show()
        else:
            menu.popup(self._anchor())

    def _anchor(self) -> QPoint:
        """The icon's edge that faces the screen, so that the menu does not cover it."""
        icon = self._icon.geometry() if self._icon else QRect()
        if not icon.isValid() or not (screen := QGuiApplication.screenAt(icon.center())):
            return QCursor.pos()
        at_top = icon.center().y() < screen.geometry().center().y()
        return icon.bottomLeft() + QPoint(0, 1) if at_top else icon.topLeft()
