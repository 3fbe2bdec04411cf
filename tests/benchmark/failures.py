"""Lets a run go on when one part fails, since the other parts are still worth having."""

import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager


class Failures:
    def __init__(self) -> None:
        self.parts: list[str] = []

    @contextmanager
    def of(self, part: str) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        except Exception:
            traceback.print_exc()
            self.parts.append(part)
        print(f"({part} took {time.monotonic() - began:.0f} s)", file=sys.stderr)
