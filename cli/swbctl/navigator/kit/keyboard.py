"""Turns the bytes that tmux sends into keys, pastes, clicks and reports."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 0, 2, 64, 65


class Press(NamedTuple):
    key: str  # a character, or a name such as `enter`, `c-u` or `m-left`


class Paste(NamedTuple):
    text: str


class Click(NamedTuple):
    x: int
    y: int
    button: int


class Focus(NamedTuple):
    gained: bool


class Background(NamedTuple):
    light: bool


Event = Press | Paste | Click | Focus | Background

_PASTE, _PASTE_END = "\x1b[200~", "\x1b[201~"
_TOKEN = re.compile(
    r"\x1b\[(?P<numbers>[0-?]*)(?P<final>[@-~])|\x1bO(?P<letter>[A-Z])"
    r"|\x1b\](?P<report>\d[^\a\x1b]*)(?:\a|\x1b\\)|\x1b[^\x1b]|.",
    re.DOTALL,
)
# tmux writes a key's sequence at once, so an Esc with nothing after it needs no waiting.
_UNFINISHED = re.compile(r"\x1b(\[[0-?]+|\]\d[^\a\x1b]*\x1b?)")
_COLOUR = re.compile(r"11;rgb:([\da-f]{2})\w*/([\da-f]{2})\w*/([\da-f]{2})\w*")
_NAMES = {"\r": "enter", "\t": "tab", "\x1b": "escape", " ": "space", "\x7f": "backspace"}
_LETTERS = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_LETTERS |= {"R": "f3", "Z": "s-tab"}
_TILDES = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown"}
_SHIFT, _ALT, _CONTROL = 1, 2, 4


class Keyboard:
    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._unread = ""

    def feed(self, data: bytes) -> list[Event]:
        searched = len(self._unread) - len(_PASTE_END)
        self._unread += self._decode(data)
        return list(self._events(searched))

    def _events(self, searched: int) -> Iterator[Event]:
        text, at = self._unread, 0
        while (token := _TOKEN.match(text, at)) and not _UNFINISHED.fullmatch(text, at):
            if token[0] != _PASTE:
                at = token.end()
                yield from filter(None, [_event(token)])
            elif (end := text.find(_PASTE_END, max(at, searched))) >= 0:
                at = end + len(_PASTE_END)
                yield Paste(text[token.end() : end].replace("\r\n", "\n").replace("\r", "\n"))
            else:
                break
        self._unread = text[at:]


def _event(token: re.Match[str]) -> Event | None:
    if token["report"]:
        colour = _COLOUR.fullmatch(token["report"].lower())
        return Background(sum(int(part, 16) for part in colour.groups()) > 382) if colour else None
    if not (final := token["final"] or token["letter"]):
        return _press(token[0][-1], _ALT * (len(token[0]) > 1))
    numbers = [int(number) for number in re.findall(r"\d{1,7}", token["numbers"] or "")]
    first, second, third = [*numbers, 1, 1, 1][:3]
    if final == "M":
        return Click(second - 1, third - 1, first)
    if final in "IO":
        return Focus(final == "I")
    if final == "u" or (final, first) == ("~", 27):  # the two forms of an extended key
        code = first if final == "u" else third
        return _press(chr(code), second - 1) if code < 0xD800 else None
    name = _TILDES.get(first) if final == "~" else _LETTERS.get(final)
    return Press(_modified(name, second - 1)) if name else None


def _press(character: str, held: int) -> Press:
    if character == "\r" and held:
        return Press("c-j")
    if character == "\t" and held == _SHIFT:
        return Press("s-tab")
    if character < " " and character not in _NAMES:
        character, held = chr(ord(character) + 64).lower(), held | _CONTROL
    name = _NAMES.get(character) or (character.upper() if held & _SHIFT else character)
    return Press(_modified(name, held))


def _modified(name: str, held: int) -> str:
    return "m-" * bool(held & _ALT) + "c-" * bool(held & _CONTROL) + name
