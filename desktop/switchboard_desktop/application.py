"""Starts Qt, and runs the tray on its event loop."""

import asyncio
import os
import signal
import sys

import qasync
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from switchboard_desktop import diagnosis, icons, session
from switchboard_desktop.tray import Tray


def main() -> int:
    application = _start_qt()
    application.setApplicationName("Switchboard")
    application.setDesktopFileName("switchboard")
    application.setWindowIcon(icons.tray(None))
    application.setQuitOnLastWindowClosed(False)
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(application)) as runner:
        runner.run(_serve())
    return 0


async def _serve() -> None:
    tray = Tray()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, tray.quit.set)
    await tray.run()


def _start_qt() -> QApplication:
    """Qt aborts when it cannot open the display, so its last words are where to say what to do."""
    warnings: list[str] = []

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        if kind is QtMsgType.QtFatalMsg:
            print(f"The tray cannot open display {session.name()}.", file=sys.stderr)
            print(*(f"  {warning}" for warning in warnings), sep="\n", file=sys.stderr)
            remedy = f"Run it from your desktop. If you did: {diagnosis.QT_LIBRARIES}"
            print(remedy, file=sys.stderr, flush=True)
            os._exit(1)
        warnings.append(message.strip())

    qInstallMessageHandler(hear)
    # Nothing here draws with OpenGL, and loading a driver would double the memory.
    inherited = os.environ.get("QT_XCB_GL_INTEGRATION")
    os.environ["QT_XCB_GL_INTEGRATION"] = inherited or "none"
    try:
        return QApplication(["switchboard"])
    finally:
        qInstallMessageHandler(None)
        if inherited is None:
            del os.environ["QT_XCB_GL_INTEGRATION"]
