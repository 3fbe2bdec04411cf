"""How text is cut into words for the index, and a query into the phrases that find them.

FTS5 splits at spaces and punctuation. Scripts that are written without spaces are indexed as
overlapping pairs of characters, and as single ones, so that any part of a sentence is found.
"""

import re
import unicodedata
from functools import cache
from itertools import pairwise
from zlib import crc32

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul; then symbols and emoji.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
)
_SYMBOLS = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_PRIVATE = "\ue000"  # FTS5 takes it for a letter, and nobody types it
_MOST_PHRASES = 64


def of(text: str) -> str | None:
    """What to index in place of `text`, or None if it will do as it is."""
    if text.isascii():
        return None
    words = _special().sub(_indexed, unicodedata.normalize("NFKC", text))
    return None if words == text else words


def scope(project: str) -> str:
    return f"{_PRIVATE}{crc32(project.encode()):x}"


def terms(query: str) -> list[str]:
    """The parts of a query, each of which a hit must have."""
    spaced = _special().sub(r" \g<0> ", unicodedata.normalize("NFKC", query.replace("\0", " ")))
    found = (term for term in spaced.split() if re.search(r"[^\W_]", term) or is_special(term))
    return list(dict.fromkeys(found))[:_MOST_PHRASES]


def is_special(term: str) -> bool:
    return not term.isascii() and bool(_special().fullmatch(term))


def phrase(term: str) -> str:
    """`term` in FTS5's query language, where it is nothing but words in a row."""
    if is_special(term):
        term = _pairs(term) or _single(term)
    return '"{}"'.format(term.replace('"', " "))


def last_word(term: str) -> tuple[str, str]:
    """`term` up to its last word, and that word as the index would hold it, if it can go on."""
    word = re.split(r"[\W_]", term)[-1]
    if is_special(term) or len(term) < 2:
        return term, ""
    decomposed = unicodedata.normalize("NFD", word.lower())
    bare = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return term.removesuffix(word), bare if bare.isascii() else word.lower()


@cache  # compiling these ranges takes milliseconds that start-up need not spend
def _special() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}]+|[{_SYMBOLS}]")


def _indexed(found: re.Match[str]) -> str:
    run = found[0]
    return f" {_pairs(run)} {' '.join(run)} " if len(run) > 1 else f" {_single(run)} "


def _pairs(run: str) -> str:
    return " ".join(map("".join, pairwise(run)))


def _single(character: str) -> str:
    symbol = unicodedata.category(character) in ("So", "Sk", "Sm", "Cn")
    return f"{_PRIVATE}u{ord(character):x}" if symbol else character
