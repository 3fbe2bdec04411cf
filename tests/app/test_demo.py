"""`swbctl demo`, followed as its own agent says."""

import signal

import pytest

from tests.rigs import demo
from tests.rigs.instance import BIN
from tests.rigs.waiting import until


def everything(instance):
    return sorted(instance.root.rglob("*"))


def test_the_demo_shows_push_attention_return_and_the_kept_result(instance):
    before = everything(instance)
    terminal = instance.terminal("demo")
    demo.follow(terminal)
    terminal.submit("run touch $HOME/ran")  # what a visitor types is never run
    terminal.wait_for("know only two prompts")
    terminal.press("M-q")

    assert terminal.wait_exit() == 0
    assert "swbctl start" in terminal.text
    assert "keep running" not in terminal.text
    until(lambda: not instance.processes(), lambda: f"{instance.processes()} to end")
    assert everything(instance) == before


@pytest.mark.parametrize("ending", ["closed window", "killed"])
def test_a_demo_that_is_cut_short_leaves_nothing_behind(instance, ending):
    before = everything(instance)
    terminal = instance.terminal("demo")
    terminal.wait_for("Add a login page")
    if ending == "killed":
        terminal.process.send_signal(signal.SIGTERM)
    else:
        terminal.close()
    until(lambda: not instance.processes(), lambda: f"{instance.processes()} to end")
    assert everything(instance) == before


def test_the_demo_will_not_run_inside_a_view(instance):
    terminal = instance.terminal("start", instance.project())
    terminal.wait_for("? for shortcuts")
    terminal.press("M-x")
    terminal.wait_gone("? for shortcuts")
    terminal.type(f"{BIN}/swbctl demo\r")
    terminal.wait_for("would take the demo's keys")


def test_the_demo_asks_for_a_terminal(instance):
    assert instance.error("demo", status=2)["code"] == "no_terminal"
