"""Ranks texts by how well a few typed letters match them, and marks the match."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeVar

from swbctl.navigator.kit.cells import Line, clean
from swbctl.navigator.kit.theme import MATCH

T = TypeVar("T")


def ranked(query: str, items: Iterable[T], text: Callable[[T], str]) -> list[T]:
    """Those with each word's letters in order; whole words and early matches come first."""
    scored = []
    for item in items:
        name = text(item).lower()
        matches = [_places(word, name) for word in query.lower().split()]
        if all(matches):
            gaps = sum(found[-1] - found[0] + 1 - len(found) for found in matches)
            inside = sum(name[found[0] - 1 : found[0]].isalnum() for found in matches)
            scored.append(((gaps, inside, sum(found[0] for found in matches)), item))
    return [item for _, item in sorted(scored, key=lambda pair: pair[0])]


def marked(query: str, text: str) -> Line:
    text = clean(text)
    hits = {place for word in query.lower().split() for place in _places(word, text.lower())}
    runs = groupby(enumerate(text), lambda pair: pair[0] in hits)
    return [(MATCH if hit else "", "".join(letter for _, letter in run)) for hit, run in runs]


def lit(query: str, line: Line) -> Line:
    """`line` with the whole words of `query` marked."""
    if not (wanted := "|".join(map(re.escape, query.split()))):
        return line
    return [
        (MATCH if index % 2 else fragment[0], part)
        for fragment in line
        for index, part in enumerate(re.split(f"({wanted})", fragment[1], flags=re.IGNORECASE))
    ]


def _places(word: str, text: str) -> list[int]:
    if (start := text.find(word)) >= 0:
        return list(range(start, start + len(word)))
    places = [-1]
    for letter in word:
        places.append(text.find(letter, places[-1] + 1))
        if places[-1] < 0:
            return []
    return places[1:]
