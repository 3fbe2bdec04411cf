"""The commands that the manual and `--help` show work, as they are written."""

import re
from pathlib import Path

import pytest

from swbctl.commands import COMMANDS
from tests.docs.pages import PAGES, scripts
from tests.rigs.instance import FAKE_AGENT

# These last, or need a keyring, a container engine, a desktop, another host or something broken.
# The tests of those parts run them.
ELSEWHERE = re.compile(
    r"swbctl (watch(?!.*head)|demo|tray(?! --)|doctor|view attach|profile set-secret|host (?!list))"
    r"|--host|--container|--recovery|--session|draft \w+ .*--id"
)
MISSING = re.compile(r"There is no (frame|project|view|folder|profile|provider)")
BLOCKED = 3

# What an example takes for granted.
BEFORE = {
    "--fresh": "swbctl frame stop --frame shop",
    "frame resume --all": "swbctl frame suspend --frame shop/fix-login",
    "prompt drop": "swbctl frame stop --frame shop; swbctl prompt send --frame shop Later",
    "task push": "swbctl frame start --frame shop",
    "project remove": "swbctl frame stop --frame web",
}
# These undo what the others need, so they come last.
ENDING = (
    *(
        "frame merge",
        "container set",
        "task close",
        "task complete",
        "task continue",
        "task cancel",
    ),
    *("prompt drop", "project remove", "view close", "backend stop"),
)


class Shop:
    """The world of the examples: project `shop`, and a task in a worktree with one commit."""

    def __init__(self, instance):
        self.instance = instance
        (instance.home / "code").mkdir()
        for name in ("shop", "web", "web-v2"):
            (instance.home / "code" / name).symlink_to(instance.project(name, {"plan.md": "Plan"}))
        self.folder = instance.home / "code/shop"
        scripted = {"kind": "claude", "command": FAKE_AGENT}
        instance.configure(
            profiles=dict.fromkeys(["work", "claude", "codex", "gemini", "opencode"], scripted),
            defaults={"complete_return": "review"},
        )
        self.run("swbctl start; swbctl prompt send Hello")
        self.run("swbctl task push --title 'Fix login' --brief 'Do it.' --worktree")
        self.settle()
        checkout = Path(instance.frame("shop/fix-login")["checkout"])
        (checkout / "login.py").touch()
        instance.git(checkout, "add", ".")
        instance.git(checkout, "commit", "-m", "Fix")

    def settle(self):
        def idle(frame):
            starting = frame["queued"] and frame["pid"] and not frame["fenced"]
            return frame["status"] != "working" and not (starting and frame["foreground"])

        self.instance.wait_status(lambda status: all(map(idle, status["frames"])), "a pause")

    def prepare_a_push(self):
        self.run("swbctl prompt send --frame shop '[[hold]]'")
        self.instance.wait_frame("shop", status="working", queued=0)
        self.run("swbctl task push --frame shop --title Never --brief Never")

    def run(self, script, status=0):
        return self.instance.execute("bash", "-ec", script, cwd=self.folder, status=status)


def runnable(script):
    return script.startswith(("swbctl", "mkdir", "eval")) and not ELSEWHERE.search(script)


def test_the_examples_of_every_command_succeed(instance):
    shop = Shop(instance)
    for name in [*(name for name in COMMANDS if name not in ENDING), *ENDING]:
        for example in filter(
            runnable, [] if COMMANDS[name].is_group else COMMANDS[name].examples()
        ):
            if not name.startswith("backend"):
                shop.settle()
            for script in (script for words, script in BEFORE.items() if words in example):
                shop.run(script)
            if name == "task cancel":
                shop.prepare_a_push()
            if example.endswith("--id ID"):
                queue = instance.json("prompt", "list", "--frame", "shop")
                example = example.replace("ID", queue[0]["id"][:8])
            shop.run(example)
            if name == "task cancel":
                instance.release()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name != "commands.md" and any(map(runnable, scripts(page)))],
    ids=lambda page: page.name,
)
def test_the_commands_of_a_guide_run(instance, page):
    """A guide's own story is not acted here, so a command may be blocked or miss a name."""
    shop = Shop(instance)
    for script in filter(runnable, scripts(page)):
        done = shop.run(script, status=None)
        excused = done.returncode == BLOCKED or MISSING.search(done.stdout + done.stderr)
        assert done.returncode == 0 or excused, f"{script}: {done.stdout}{done.stderr}"
