"""`swbctl watch`, for people."""

import os
import signal

from swbctl import output
from swbctl.calls import Call
from swbctl.showing import page

# Long lines are clipped, not wrapped, so that the page's height is its number of lines.
_TOP, _REST = "\x1b[?7l\x1b[H", "\x1b[J\x1b[?7h"


class Board:
    """Draws each status over the last on a terminal, and after it anywhere else."""

    def __init__(self, call: Call) -> None:
        self._call = call
        if output.on_terminal():
            # What is on the screen goes up into the scrollback, not under the board.
            output.text("\n" * (os.get_terminal_size().lines - 1))

    def draw(self, status: bytes) -> None:
        text = page(self._call, status)
        if not output.on_terminal():
            output.text(f"{text}\n")
            return
        signal.signal(signal.SIGWINCH, lambda *_: self.draw(status))
        lines, room = text.splitlines(), max(os.get_terminal_size().lines - 1, 2)
        if len(lines) > room:
            lines[room - 1 :] = [f"… and {len(lines) - room + 1} more lines"]
        output.text(_TOP + "".join(f"\x1b[2K{line}\n" for line in lines) + _REST)
