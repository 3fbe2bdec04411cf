"""Turns folder names and titles into names that are easy to type."""

import re
from collections.abc import Container
from itertools import count

_LONGEST_SLUG = 48


def slug(title: str) -> str:
    words = re.findall(r"[^\W_]+", title.lower())
    return "-".join(words)[:_LONGEST_SLUG].strip("-") or "task"


def free(name: str, taken: Container[str]) -> str:
    if name not in taken:
        return name
    return next(f"{name}-{number}" for number in count(2) if f"{name}-{number}" not in taken)
