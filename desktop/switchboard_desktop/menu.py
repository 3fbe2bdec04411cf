"""Keeps a Qt menu equal to a list of rows, without moving any under the pointer."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from switchboard_desktop import icons
from switchboard_desktop.choices import Choice
from switchboard_desktop.outline import Row

_LONGEST_HOLD_MS = 60_000  # some panels never say that the menu has closed
_WIDTH = 280


def for_qt(text: str) -> str:
    return text.replace("&", "&&")


def for_panel(text: str) -> str:
    """Over D-Bus `_` marks the access key. Qt turns the first `&` into one, and escapes nothing."""
    return text.replace("_", "__").replace("&", "&&", 1)


class Menu(QMenu):
    """While it is open, rows change in place and those that have gone are greyed out."""

    def __init__(
        self,
        chosen: Callable[[Choice], object],
        escape: Callable[[str], str] = for_qt,
        parent: "Menu | None" = None,
    ) -> None:
        super().__init__(parent)
        self._chosen, self._escape = chosen, escape
        self._wanted: Sequence[Row] = ()
        self._actions: dict[Choice | str, QAction] = {}
        self._drawn: dict[Choice | str, Row] = {}
        self._submenus: dict[Choice | str, Menu] = {}
        self._open = False
        if parent is None:
            self.setMinimumWidth(_WIDTH)
            self._release = QTimer(self, singleShot=True)
            self._release.timeout.connect(self._closed)
            self.aboutToShow.connect(self._opening)
            # Not at once: the click that closes the menu is delivered after this signal.
            self.aboutToHide.connect(lambda: self._release.start(0))

    def show_rows(self, rows: Sequence[Row]) -> None:
        self._wanted = rows
        self._draw(rows, held=self._open or self.isVisible())

    def _opening(self) -> None:
        self._draw(self._wanted, held=False)
        self._open = True
        self._release.start(_LONGEST_HOLD_MS)

    def _closed(self) -> None:
        self._open = False
        self.show_rows(self._wanted)

    def _draw(self, rows: Sequence[Row], *, held: bool) -> None:
        wanted = {row.key: row for row in rows}
        if not held and list(wanted) != list(self._actions):
            self._arrange(wanted)
        for key, action in self._actions.items():
            row = wanted.get(key)
            if row is None:
                action.setEnabled(False)
                self._drawn.pop(key, None)
                continue
            if row.rows:
                self._submenus[key]._draw(row.rows, held=held)
            if row.checked is not None:
                action.setChecked(row.checked)
            before, self._drawn[key] = self._drawn.get(key), row
            if before is None:
                action.setEnabled(isinstance(key, Choice) or bool(row.rows))
            if before is None or before.text != row.text:
                action.setText(self._escape(row.text))
            if before is None or before.badge != row.badge:
                action.setIcon(icons.badge(row.badge))

    def _arrange(self, wanted: dict[Choice | str, Row]) -> None:
        for key in self._actions.keys() - wanted.keys():
            self.removeAction(action := self._actions[key])
            self._drawn.pop(key, None)
            (self._submenus.pop(key, None) or action).deleteLater()
        self._actions = {key: self._actions.get(key) or self._add(wanted[key]) for key in wanted}
        present = self.actions()
        for place, action in enumerate(self._actions.values()):
            if place == len(present):
                self.addAction(action)
            elif present[place] is not action:
                self.insertAction(present[place], action)
            else:
                continue
            present = self.actions()

    def _add(self, row: Row) -> QAction:
        key = row.key
        if row.rows:
            self._submenus[key] = Menu(self._chosen, self._escape, self)
            return self._submenus[key].menuAction()
        action = QAction(self, checkable=row.checked is not None, iconVisibleInMenu=True)
        action.setSeparator(not row.text)
        action.setMenuRole(QAction.MenuRole.NoRole)  # macOS would move a project called "about"
        if isinstance(key, Choice):
            action.triggered.connect(lambda: self._chosen(key))
        return action
