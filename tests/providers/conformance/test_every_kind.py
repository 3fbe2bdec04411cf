"""What holds for every provider, with tools or without."""

import re
from pathlib import Path

import pytest

from switchboard.providers.table import PROVIDERS

GUIDE = Path(__file__).parents[3] / "docs/providers.md"
# It stands for any terminal program, and prints what it was given.
PROGRAM = ["sh", "-c", 'echo "given: $*"; exec sh', "program"]
PROFILES = {"shell": {"kind": "shell"}, "command": {"kind": "command", "command": PROGRAM}}


@pytest.mark.parametrize("kind", [kind for kind, p in PROVIDERS.items() if not p.has_tools])
def test_a_program_with_no_tools_takes_tasks_through_the_commands(instance, kind):
    instance.configure(default_provider="plain", profiles={"plain": PROFILES[kind]})
    terminal = instance.terminal("start", cwd=instance.project("shop"))
    parent = instance.wait_frame("shop", status="ready")

    terminal.type("swbctl task push --title Fix --brief 'Mend the login' >/dev/null\r")
    instance.wait_status(lambda status: status["views"][0]["frame"] != parent["id"], "the push")
    instance.wait_frame("shop/fix", status="ready")
    terminal.type("swbctl task claim\r")
    terminal.wait_for("Mend the login")
    terminal.type("swbctl task complete --summary $((6 * 7))-mended >/dev/null\r")
    instance.wait_status(lambda status: status["views"][0]["frame"] == parent["id"], "the return")

    assert "swbctl task claim" in instance.frame("shop")["notice"]
    assert "transition_claim" not in instance.screen("shop")
    terminal.type("swbctl task claim\r")
    terminal.wait_for("42-mended")
    assert instance.wait_frame("shop/fix", state="closed")["outcome"] == "completed"


def test_the_guide_has_a_row_for_each_provider():
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)", GUIDE.read_text().split("\n## ")[0], re.M))
    assert list(rows) == list(PROVIDERS)
    assert all(provider.known_version in rows[kind] for kind, provider in PROVIDERS.items())
