"""A person's terminal: a program on a pty, and the screen that its output draws."""

import os
import re
import select
import signal
import subprocess
import termios
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from tests.rigs.emulator import Screen, Stream
from tests.rigs.waiting import PATIENCE

KEYS = {
    "Enter": "\r",
    "Escape": "\x1b",
    "Tab": "\t",
    "BTab": "\x1b[Z",
    "BSpace": "\x7f",
    "Space": " ",
    "S-Enter": "\x1b[13;2u",
    "Up": "\x1b[A",
    "Down": "\x1b[B",
    "Right": "\x1b[C",
    "Left": "\x1b[D",
    "Home": "\x1b[H",
    "End": "\x1b[F",
    "Delete": "\x1b[3~",
    "PageUp": "\x1b[5~",
    "PageDown": "\x1b[6~",
    "F5": "\x1b[15~",
}


class Terminal:
    """Positions are (x, y) from 0. `raw` is every byte that the program has written.

    `moment()` gives the time at which `timed(terminal)` first held.
    """

    def __init__(self, command, env, cwd=None, columns=120, rows=36, timed=None) -> None:
        self._pty, tty = os.openpty()
        self.tty = os.ttyname(tty)
        termios.tcsetwinsize(tty, (rows, columns))
        self.raw = bytearray()
        self.screen = Screen(columns, rows, self.type)
        self._changed = threading.Condition()
        self._closing = os.eventfd(0)
        self.timed = timed and (lambda: timed(self))
        self._arrived = None
        self.started_at = time.time()
        self.process = subprocess.Popen(
            # A job in the background of a script would hand down its ignored Ctrl+C.
            ["/usr/bin/env", "--default-signal", "setsid", "--ctty", *map(str, command)],
            env=env,
            cwd=cwd,
            stdin=tty,
            stdout=tty,
            stderr=tty,
        )
        os.close(tty)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def type(self, text: str) -> None:
        data = text.encode()
        with suppress(OSError):  # the program has ended, which the next wait will show
            while data:
                data = data[os.write(self._pty, data) :]

    def press(self, *keys: str) -> None:
        """Keys as tmux names them: `Enter`, `M-j`, `C-b`, `N`."""
        for key in keys:
            self.type(_bytes_of(key))

    def paste(self, text: str) -> None:
        self.type(f"\x1b[200~{text}\x1b[201~")

    def submit(self, text: str) -> None:
        """Give an agent a prompt. Enter waits for the echo, lest it be taken as pasted."""
        self.fill(text)
        self.press("Enter")

    def fill(self, text: str, *, by_hand: bool = False) -> None:
        """Put text in an agent's input box, and wait for its echo."""
        tail = "".join(text.split())[-12:]
        before, typed = self._echoes(tail), self._typed()
        if by_hand:  # an Escape that is read together with End does no harm
            self.type(KEYS["End"] + text)
        else:
            self.paste(text)

        def echoed():  # an earlier copy may scroll away, or a hint that holds it may go
            return self._echoes(tail) > before or (tail in self._typed() != typed)

        self.wait(echoed, f"the echo of {text!r}")

    def answer(self, question: str, key: str = "Enter") -> None:
        """Press `key` until the dialog goes: Claude Code ignores keys just after one opens."""
        self.wait_for(question)
        for _ in range(int(PATIENCE)):
            self.press(key)
            with suppress(AssertionError):
                return self.wait_gone(question, timeout=1)
        return self.wait_gone(question, timeout=0)

    def click(self, target: str | tuple[int, int], button: int = 0) -> None:
        """Button 2 is the right one; 64 and 65 are the wheel."""
        x, y = self.wait_for(target) if isinstance(target, str) else target
        self.type("".join(f"\x1b[<{button};{x + 1};{y + 1}{e}" for e in "Mm"[: 1 + (button < 64)]))

    def resize(self, columns: int, rows: int) -> None:
        with self._changed:
            self.screen.resize(rows, columns)
        termios.tcsetwinsize(self._pty, (rows, columns))

    @property
    def lines(self) -> list[str]:
        with self._changed:
            return self.screen.rows()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def cell(self, x: int, y: int):
        """pyte's Char: `data`, `fg`, `bg`, `bold`, `reverse`, and `blink` for dim."""
        with self._changed:
            return self.screen.buffer[y][x]

    def find(self, wanted: str | re.Pattern) -> tuple[int, int] | None:
        """The cell at which this text, or pattern, first starts within one row."""
        pattern = re.compile(re.escape(wanted)) if isinstance(wanted, str) else wanted
        with self._changed:
            for y, line in enumerate(self.lines):
                if found := pattern.search(line):
                    cells = (self.cell(x, y).data for x in range(self.screen.columns))
                    owners = [x for x, data in enumerate(cells) for _ in data]
                    return owners[found.start()], y
        return None

    def wait(self, condition: Callable, what: str = "the condition", timeout: float = PATIENCE):
        """Its first true value; it is tried whenever output arrives."""
        __tracebackhide__ = True
        with self._changed:
            if value := self._changed.wait_for(condition, timeout):
                return value
        raise AssertionError(f"waited {timeout:g} s for {what}; the screen is:\n{self.text}")

    def wait_for(self, wanted: str | re.Pattern, timeout: float = PATIENCE) -> tuple[int, int]:
        __tracebackhide__ = True
        return self.wait(lambda: self.find(wanted), repr(wanted), timeout)

    def wait_gone(self, unwanted: str | re.Pattern, timeout: float = PATIENCE) -> None:
        __tracebackhide__ = True
        self.wait(lambda: not self.find(unwanted), f"{unwanted!r} to go", timeout)

    def moment(self, condition=None, act=lambda: None, timeout: float = PATIENCE) -> float:
        """Do `act`, and give the time at which the output came that made `condition` true."""
        __tracebackhide__ = True
        with self._changed:
            if condition:
                assert not condition(), f"nothing to time, since it holds already:\n{self.text}"
                self.timed, self._arrived = condition, None
        act()
        return self.wait(lambda: self._arrived, "the screen that is being timed", timeout)

    def wait_exit(self, timeout: float = PATIENCE) -> int:
        status = self.process.wait(timeout)
        self._reader.join(1)  # its last output
        return status

    def picture(self):
        """The screen as a Pillow image: `terminal.picture().save("screen.png")`."""
        from tests.rigs.picture import draw

        with self._changed:
            return draw(self.screen)

    def close(self) -> None:
        """Close the window, which hangs up on the program."""
        if self._pty < 0:
            return
        os.eventfd_write(self._closing, 1)
        self._reader.join()
        os.close(self._closing)
        os.close(self._pty)
        self._pty = -1
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _typed(self) -> str:
        """What stands before the cursor, on its row."""
        cursor = self.screen.cursor
        cells = "".join(self.cell(x, cursor.y).data for x in range(cursor.x))
        return "".join(cells.rpartition("│")[2].split())

    def _echoes(self, tail: str) -> int:
        """How often `tail` is on the screen, even wrapped, beside a sidebar or not."""
        right = "".join(line.rstrip("│ ").rpartition("│")[2] for line in self.lines)
        return "".join(right.split()).count(tail)

    def _read(self) -> None:
        stream = Stream(self.screen)
        with suppress(OSError):  # how a pty says that its last writer has gone
            while self._closing not in select.select([self._pty, self._closing], [], [])[0]:
                data = os.read(self._pty, 1 << 16)
                with self._changed:
                    arrived = time.time()
                    self.raw += data
                    stream.feed(data)
                    if self.timed and self.timed():
                        self.timed, self._arrived = None, arrived
                    self._changed.notify_all()


def _bytes_of(key: str) -> str:
    if key.startswith("M-"):
        return "\x1b" + _bytes_of(key[2:])
    if key.startswith("C-"):
        return chr(ord(_bytes_of(key[2:])) & 0x1F)
    return key if len(key) == 1 else KEYS[key]
