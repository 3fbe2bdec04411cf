"""Turns what the terminal sends into edits of the draft, prompts and interruptions."""

import codecs
import re
from collections.abc import Callable

from switchboard_app.demo.turns import Turns

_PASTE = "\x1b[200~"
_KEY = re.compile(r"\x1b\[200~(.*?)\x1b\[201~|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[^\x1b]?|.", re.DOTALL)
_NEW_LINE = ("\n", "\x1b\r", "\x1b[13;2u", "\x1b[27;2;13~")
_ESCAPE, _CONTROL_C, _CONTROL_U = "\x1b", "\x03", "\x15"


class Keyboard:
    def __init__(self, turns: Turns, interrupt: Callable[[], object]) -> None:
        self._turns = turns
        self._interrupt = interrupt
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._unread = ""

    def feed(self, data: bytes) -> None:
        text, at = self._unread + self._decode(data), 0
        while key := _KEY.match(text, at):
            if key[0] == _PASTE:  # its end has not come yet
                break
            at = key.end()
            if key[1] is None:
                self._press(key[0])
            elif not self._turns.choice:
                self._turns.display.draft += key[1].replace("\r", "\n")
        self._unread = text[at:]
        self._turns.display.draw()

    def _press(self, key: str) -> None:
        display, choice = self._turns.display, self._turns.choice
        if key == _ESCAPE or (choice and key == "2") or (key == _CONTROL_C and display.busy):
            self._interrupt()
        elif choice:
            if key in ("\r", "1") and not choice.done():
                choice.set_result(None)
        elif key == "\r" and display.draft.strip():
            self._turns.inbox.put_nowait((display.draft, True))
            display.draft = ""
        elif key in (_CONTROL_C, _CONTROL_U):
            display.draft = ""
        elif key in ("\x7f", "\b"):
            display.draft = display.draft[:-1]
        elif key in _NEW_LINE:
            display.draft += "\n"
        elif key.isprintable():
            display.draft += key
