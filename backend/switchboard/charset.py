"""Whether a terminal can draw our marks and lines, and what stands in for them if not."""

from collections.abc import Mapping

from switchboard.model import marks

# One cell for one, so that it can be applied to a finished line.
_ASCII = str.maketrans("─━│┃├└▌▸›…·•↩↑↓←→✓✗−␛\ufffd⎇", "--|||`>+>~-*<^v<>+x-^?@") | {
    ord(glyph): ord(marks.ASCII[badge]) for badge, glyph in marks.GLYPHS.items()
}


def locale(variables: Mapping[str, str]) -> str:
    """Python itself sets LC_CTYPE to C.UTF-8 under a locale that is plain or not installed."""
    coerced = variables.get("LC_CTYPE") == "C.UTF-8"
    names = ("LC_ALL", "LANG", "LC_CTYPE") if coerced else ("LC_ALL", "LC_CTYPE", "LANG")
    return next(filter(None, map(variables.get, names)), "")


def takes_unicode(variables: Mapping[str, str]) -> bool:
    """With no locale at all, as in a container, the terminal is almost surely UTF-8."""
    return "utf8" in (locale(variables) or "utf8").lower().replace("-", "")


def in_ascii(text: str) -> str:
    return text.translate(_ASCII)
