"""Shows a person that a command which takes over a second is still going."""

import signal
import time

from swbctl import output

_FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_AFTER, _EVERY = 1.0, 0.1
_ERASE = "\r\x1b[K"


class Progress:
    """A spinner on standard error, drawn on a timer's signal."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._began = time.monotonic()
        self._draws = 0

    def __enter__(self) -> None:
        signal.signal(signal.SIGALRM, self._draw)
        signal.setitimer(signal.ITIMER_REAL, _AFTER, _EVERY)

    def __exit__(self, *_: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        if self._draws:
            output.text(_ERASE, output.STDERR)

    def _draw(self, *_: object) -> None:
        self._draws += 1
        frame, seconds = _FRAMES[self._draws % len(_FRAMES)], time.monotonic() - self._began
        output.text(f"{_ERASE}{frame} {self._label}… {seconds:.0f} s", output.STDERR)
