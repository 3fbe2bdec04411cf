"""The tray's menu, painted off screen."""

import os
import time
from collections.abc import Iterator

from switchboard.api.requests.backend import GetStatus
from tests.benchmark.stage import Stage


def tour(stage: Stage) -> Iterator[tuple[str, float]]:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    from switchboard_desktop import outline
    from switchboard_desktop.menu import Menu

    _application = QApplication.instance() or QApplication()
    menu = Menu(lambda choice: None)
    began = time.perf_counter()
    menu.show_rows(outline.rows(stage.instance.api.call(GetStatus()), None, False))
    menu.grab()
    yield "Tray: fetch the status and paint the menu", time.perf_counter() - began
