"""Every command that the manual shows or mentions is one that swbctl understands."""

import re
import shlex

import pytest

from swbctl.commands import find
from swbctl.commands.shapes import load
from swbctl.parsing import Line
from tests.docs.pages import FENCED, PAGES, scripts

SHOWN = re.compile(r"(?:^|(?<=[\s(]))(?:swbctl|packaging/run)(?= |$)")


def invocations(text):
    """The words of each swbctl command in a line of shell."""
    for found in SHOWN.finditer(text):
        lexer = shlex.shlex(text[found.end() :], posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = []
        for word in lexer:
            if word and set(word) <= set("();<>|&"):
                break
            words.append(word)
        yield words


def read(words):
    line = Line(*find(words))
    if line.unknown or (line.surplus and line.command.is_group):
        raise load("suggesting.mistake_in")(line)
    if not line.command.name and line.given and line.given[0][0].takes == "PATH":
        assert re.match(r"[~./A-Z$\[]", line.given[0][1]), f"{words} is no command"
    return line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_on_a_page_parses(page):
    for script in scripts(page):
        for words in invocations(script.partition(" #")[0] * (not script.startswith("#"))):
            line = read(words)
            assert not line.surplus, script
            if not any(option.reader or "$" in (word or "") for option, word in line.given):
                assert line.has("--help") or line.call(), script
    # A mention may leave out what the command needs, and may list alternatives.
    for mention in re.findall(r"`(swbctl [^`]*)`", FENCED.sub("", page.read_text())):
        read(re.sub(r"\\?\|\S*|[\[\]()]", "", mention).split()[1:])
