"""The backend's log: private, bounded, and holding only what went wrong."""

import logging
import os
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler

from switchboard import private
from switchboard.paths import Paths

_LARGEST = 1024 * 1024


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        os.close(private.opener(self.baseFilename, os.O_CREAT | os.O_WRONLY))
        return super()._open()


def set_up(paths: Paths) -> None:
    file = _PrivateFile(
        paths.log, maxBytes=_LARGEST, backupCount=1, delay=True, errors="backslashreplace"
    )
    logging.raiseExceptions = False  # as when the disk is full
    logging.basicConfig(handlers=[file], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # These would quote whatever they are sent, which may be a prompt or a token.
    for library in ("mcp", "uvicorn"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
