"""A key of a screen: what it is called, and what it does."""

from collections.abc import Callable
from functools import partial

from swbctl.navigator.kit.cells import Line, clickable
from swbctl.navigator.kit.theme import KEY, QUIET

_WRITTEN = {"escape": "Esc", "delete": "Del", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_WRITTEN["c-j"] = "Alt+Enter"
_HELD = {"c-": "Ctrl+", "m-": "Alt+"}


class Key:
    """`names` are the keyboard's, between spaces. With a `hint`, the footer shows the first."""

    def __init__(self, names: str, hint: str, run: Callable[..., object], *given: object) -> None:
        self.names = names.split()
        self.hint = hint
        self.run = partial(run, *given)


def written(name: str) -> str:
    """A key as people write it."""
    if name[:2] in _HELD and name not in _WRITTEN:
        return _HELD[name[:2]] + written(name[2:])
    return _WRITTEN.get(name) or (name.capitalize() if len(name) > 1 else name)


def hint(key: str, text: str, run: Callable[[], object]) -> Line:
    return clickable([(KEY, key), (QUIET, f" {text}")], run)
