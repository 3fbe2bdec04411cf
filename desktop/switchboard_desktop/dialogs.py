"""The tray's few dialogs. None blocks the event loop, and all text in them is plain."""

import asyncio
import os

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox

_Role = QMessageBox.ButtonRole


async def explain(message: str, remedy: str, offer: str | None = None) -> bool:
    """True if the button `offer` is pressed."""
    box = QMessageBox(QMessageBox.Icon.Information, "Switchboard", f"{message}\n\n{remedy}")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
    offered = box.addButton(offer, _Role.ActionRole) if offer else None
    await _run(box)
    return offered is not None and box.clickedButton() is offered


async def pick_folder(recent: list[str]) -> str | None:
    """Starts beside the project that was added last."""
    start = os.path.dirname(recent[0]) if recent else os.path.expanduser("~")
    dialog = QFileDialog(None, "Add project", start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    accepted = await _run(dialog) == QDialog.DialogCode.Accepted
    return dialog.selectedFiles()[0] if accepted else None


async def _run(dialog: QDialog) -> int:
    results = asyncio.Queue[int]()
    dialog.finished.connect(results.put_nowait)
    dialog.setModal(False)
    dialog.show()
    dialog.activateWindow()
    try:
        return await results.get()
    finally:
        dialog.deleteLater()
