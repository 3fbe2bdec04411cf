"""The user's own tmux.conf, and the user's own tmux around a view."""

import pytest

from tests.rigs.instance import BIN
from tests.rigs.waiting import until

CONF = """
set -g prefix C-a
unbind C-b
set -g base-index 1
setw -g pane-base-index 1
set -g renumber-windows on
set -g history-limit 1234
set -g status off
set -g status-position top
set -g pane-border-status top
set -g remain-on-exit off
set -g default-command 'echo not an agent'
set -g @continuum-restore on
set-hook -g after-new-window 'split-window'
new-session -d -s mine
bind | split-window -h
bind -n M-n new-window
bind -n M-2 if-shell true "neww"
bind -n M-3 run-shell 'tmux switch-client -n'
bind -n M-4 display-message 'My own key'
run-shell 'tmux set -g @plugin-ran yes; tmux set -g status-right plugin'
set -g no-such-option 1
set -g destroy-unattached on
set -g exit-unattached on
set -g window-size manual
"""


@pytest.mark.parametrize("tmux", ["tmux-oldest", "tmux", "tmux-newest"], indirect=True)
def test_start_push_and_back_work_under_a_tmux_conf_that_changes_everything(tmux, instance):
    (instance.home / ".tmux.conf").write_text(CONF)
    terminal = instance.terminal("start", instance.project())
    parent = instance.wait_frame("shop", status="ready")
    terminal.wait_for("? for shortcuts")
    instance.run("task", "push", "--frame", "shop", "--title", "Child", "--brief", "[[say Hello]]")
    instance.wait_frame("shop/child", status="ready", line="Hello")
    assert "shop › Child" in terminal.wait(
        lambda: "Child" in terminal.lines[0] and terminal.lines[0]
    )
    terminal.press("C-a", "|", "M-2", "M-3", "C-a", "u")
    terminal.wait_for(f"session {parent['session'][:8]}")
    terminal.press("M-4")
    terminal.wait_for("My own key")
    terminal.press("M-h")
    terminal.wait_for("Ctrl+a j")
    terminal.press("M-q")
    assert terminal.wait_exit() == 0

    options = ("history-limit", "@plugin-ran", "@continuum-restore")
    assert [instance.tmux("show", "-gv", name) for name in options] == ["1234", "yes", "off"]
    assert len(instance.tmux("list-sessions").splitlines()) == 2
    assert len(instance.tmux("list-panes", "-a").splitlines()) == 4
    assert instance.frame("shop")["pid"] == parent["pid"]


def test_a_tmux_conf_that_cannot_be_parsed_is_passed_over(instance, probe, enter):
    (instance.home / ".tmux.conf").write_text("set -g prefix C-a\nthis is { broken\n")
    probe()
    enter().wait_for("Probe in shop")
    assert "tmux found a fault" in instance.log


def test_a_view_opens_inside_the_users_tmux_and_leaves_it_as_it_was(tmux, instance):
    outer = ("tmux", "-S", instance.root / "outer")

    def state():
        parts = (
            "list-keys",
            "show -g",
            "show -s",
            "show -gw",
            "show-hooks -g",
            "list-panes -a -F #D",
        )
        return [instance.execute(*outer, *part.split()).stdout for part in parts]

    folder = instance.project()
    terminal = instance.terminal(*outer[1:], "new-session", "sh", program="tmux", cwd=folder)
    terminal.wait_for("[0]")
    instance.execute(*outer, "set", "-gq", "allow-passthrough", "on")
    before = state()
    terminal.type(f"{BIN}/swbctl start; echo Back with $?\r")
    terminal.wait_for("? for shortcuts")
    instance.wait_frame("shop", status="ready")
    terminal.type("hold then say Nested\r")
    instance.wait_frame("shop", status="working")
    terminal.press("M-x")
    terminal.wait_for("shop › shell")
    instance.release()
    terminal.wait(lambda: b"\x1b]777;notify;shop is ready;Nested" in terminal.raw, "a notification")
    terminal.press("M-s")
    terminal.wait_for("Space more")
    terminal.press("M-q")
    terminal.wait_for("Back with 0")
    terminal.wait_for("agents keep running")
    assert state() == before
    until(lambda: instance.json("view", "list")[0]["clients"] == 0)
