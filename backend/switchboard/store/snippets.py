"""Cuts from a text the line that shows why a search found it."""

import re
import unicodedata
from collections.abc import Callable

from switchboard.store import words
from switchboard.text import one_line

_BEFORE = 40
_LENGTH = 160


def cutter(query: str) -> Callable[[str], str]:
    """The best place is that of the whole query, then of its longest term, then of a word in it."""
    longest = _folded(max(words.terms(query), key=len, default=""))
    wanted = [_folded(query.strip()), longest, max(re.split(r"[\W_]", longest), key=len)]

    def cut(text: str) -> str:
        folded = _folded(text)
        place = next((place for each in wanted if (place := folded.find(each)) >= 0), 0)
        start = max(0, _unfolded(text, place) - _BEFORE)
        if start and (gap := re.compile(r"\s").search(text, start, start + _BEFORE // 2)):
            start = gap.end()
        shown = " ".join(text[start : start + _LENGTH * 64].split())
        return ("…" if start else "") + one_line(shown, _LENGTH)

    return cut


def _folded(text: str) -> str:
    """As the index sees it: no case, accents or width."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).lower()


def _unfolded(text: str, place: int) -> int:
    """Where in `text` its folded form has reached `place`, by halving what is left."""
    start, end = 0, len(text)
    while end - start > 1:
        middle = (start + end) // 2
        if (length := len(_folded(text[start:middle]))) <= place:
            start, place = middle, place - length
        else:
            end = middle
    return start
