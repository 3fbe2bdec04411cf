"""Reads the terminal: extended keys as their plain forms, the mouse, and focus events."""

import re
import sys

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.input.vt100 import Vt100Input
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.keys import Keys

FOCUS_IN, FOCUS_OUT = Keys.F23, Keys.F24  # prompt_toolkit has no names for them
# Clicks, the wheel and focus. prompt_toolkit's own mouse mode would wake us at every movement.
REPORTS_ON, REPORTS_OFF = (f"\x1b[?1000{end}\x1b[?1006{end}\x1b[?1004{end}" for end in "hl")

_EXTENDED = re.compile(r"\x1b\[(?:(\d{1,5})(?:;(\d{1,3}))?u|27;(\d{1,3});(\d{1,5})~)")
_SHIFT, _ALT, _CONTROL = 1, 2, 4


def keyboard() -> Vt100Input:
    ANSI_SEQUENCES.update({"\x1b[I": FOCUS_IN, "\x1b[O": FOCUS_OUT})
    source = Vt100Input(sys.stdin)
    source.vt100_parser = _Parser(source.vt100_parser.feed_key_callback)
    return source


class _Parser(Vt100Parser):
    def feed(self, data: str) -> None:
        super().feed(_EXTENDED.sub(_plain, data).replace("\x1b\r", "\n"))


def _plain(found: re.Match[str]) -> str:
    key, held = chr(int(found[1] or found[4])), int(found[2] or found[3] or 1) - 1
    if key == "\r" and held:
        return "\n"
    if held & _SHIFT:
        key = "\x1b[Z" if key == "\t" else key.upper()
    if held & _CONTROL and key.isalpha():
        key = chr(ord(key[0]) & 0x1F)
    return "\x1b" + key if held & _ALT else key
