"""Makes files that are the user's alone. The umask is left as it is, since agents inherit it."""

import os


def opener(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def write(path: str, text: str, mode: str = "w") -> None:
    with open(path, mode, encoding="utf-8", errors="surrogateescape", opener=opener) as file:
        file.write(text)
