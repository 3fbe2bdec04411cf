"""Writes tmux commands so that every argument stays one word of plain text."""

from collections.abc import Iterable

Command = tuple[str | int, ...]

_ESCAPES = {ord(special): f"\\{special}" for special in '\\"$~'} | {
    code: f"\\{code:03o}" for code in (*range(1, 0x20), 0x7F)
}


def line(commands: Iterable[Command]) -> str:
    """A command list. If one command fails, tmux drops the rest."""
    return " ; ".join(" ".join(map(_word, command)) for command in commands)


def when(condition: str, pane: str, *commands: Command) -> Command:
    """Run `commands` if the format `condition` holds for `pane`, with no gap between."""
    return "if-shell", "-F", "-t", pane, condition, line(commands)


def plain(text: str) -> str:
    """`text` for a status line. tmux 3.2 reads `##` as `#` only before a style."""
    return text.replace("#", "###[]")


def _word(argument: str | int) -> str:
    return '"' + str(argument).replace("\0", "").translate(_ESCAPES) + '"'
