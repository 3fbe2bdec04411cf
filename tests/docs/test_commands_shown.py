"""The commands that the manual and `--help` show are real, and work."""

import re
import shlex
import textwrap
from pathlib import Path

import pytest

from swbctl.commands import COMMANDS, find
from swbctl.commands.shapes import load
from swbctl.parsing import Line

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)
SHOWN = re.compile(r"(?:^|(?<=[\s(]))(?:swbctl|packaging/run)(?= |$)")
# These last, or need an account, a keyring, a container engine, a desktop or another host.
ELSEWHERE = re.compile(
    r"swbctl (watch(?!.*head)|demo|tray(?! --)|doctor|view attach|profile set-secret|host (?!list))"
    r"|--host|--container|--provider(?! fake)|\b(ID|UUID)\b"
)
MISUSE = re.compile(r"Usage: swbctl|Did you mean|swbctl failed")


def scripts(page):
    """Each line of the page's shell blocks."""
    blocks = (text for kind, text in FENCED.findall(page.read_text()) if kind in ("sh", "bash"))
    joined = (textwrap.dedent(block).replace("\\\n", " ") for block in blocks)
    return [line for block in joined for line in block.splitlines()]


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


class Shop:
    """The world of the examples: project `shop`, and a task in a worktree with one commit."""

    def __init__(self, instance):
        self.instance = instance
        (instance.home / "code").mkdir()
        for name in ("shop", "web"):
            (instance.home / "code" / name).symlink_to(instance.project(name))
        self.folder = instance.home / "code/shop"
        instance.configure(profiles={"work": {"kind": "shell"}})
        instance.run("start", self.folder)
        instance.wait_frame("shop", status="ready")
        (self.folder / "plan.md").write_text("A plan.\n")
        self.push("Fix login", "--worktree")
        checkout = Path(instance.frame("shop/fix-login")["checkout"])
        (checkout / "login.py").touch()
        instance.git(checkout, "add", ".")
        instance.git(checkout, "commit", "-m", "Fix")

    def push(self, title, *flags):
        words = "task", "push", "--frame", "shop", "--title", title, "--brief", "Do it.", *flags
        name = self.instance.json(*words)["name"]
        self.instance.wait_status(
            lambda status: any(
                f["name"] == name and "Claimed" in f["line"] for f in status["frames"]
            )
        )
        self.instance.wait_frame(name, status="ready")

    def run(self, script, status=0):
        done = self.instance.execute("bash", "-c", script, cwd=self.folder, status=status)
        assert not MISUSE.search(done.stderr), f"{script}: {done.stderr}"


def runnable(script):
    return script.startswith(("swbctl", "mkdir", "eval")) and not ELSEWHERE.search(script)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name != "commands.md" and any(map(runnable, scripts(page)))],
    ids=lambda page: page.name,
)
def test_the_commands_of_a_guide_run(instance, page):
    """A guide's own story may be missing here, so a command may be refused, but not misread."""
    shop = Shop(instance)
    for script in filter(runnable, scripts(page)):
        shop.run(script, status=None)


def test_the_examples_of_every_command_succeed(instance):
    shop = Shop(instance)
    for command in COMMANDS.values():
        for example in filter(runnable, [] if command.is_group else command.examples()):
            shop.run(example)
