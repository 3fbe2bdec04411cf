"""Switchboard's keys, and what becomes of tmux's."""

import string

from tests.rigs.waiting import until


def test_keys_go_round_the_frames_with_alt_or_the_prefix_and_can_be_rebound(
    tmux, instance, probe, enter
):
    shop, _, _ = probe("shop"), probe("blog"), probe("wiki")
    terminal = enter("--mode", "direct")
    terminal.wait_for("Probe in wiki")
    for keys, name in (("M-j", "shop"), ("M-k", "wiki"), ("C-b k", "blog"), ("M-l", "wiki")):
        terminal.press(*keys.split())
        terminal.wait_for(f"Probe in {name}")
    terminal.type("\x1bj" * 8)  # none is lost, however fast they come
    terminal.wait(lambda: instance.json("view", "list")[0]["revision"] >= 15)
    terminal.wait_for("Probe in blog")

    terminal.press("M-s")
    terminal.wait_for("Space more")
    terminal.press("Home", "Enter")
    terminal.wait_gone("Space more")
    terminal.wait_for("Probe in shop")

    instance.configure(keys={"next_frame": "F5", "detach": "M-Q", "help": "M-;"})
    terminal.wait_for("Alt+; keys")
    terminal.press("M-j", "M-q")
    shop.gets("\x1bj\x1bq")
    terminal.press("F5")
    terminal.wait_for("Probe in blog")
    terminal.press("M-Q")
    assert terminal.wait_exit() == 0


def test_no_key_after_the_prefix_shows_holding_or_changes_the_view(tmux, instance, probe, enter):
    def panes():
        return instance.tmux("list-panes", "-a", "-F", "#S #{window_id} #D #{pane_pid}")

    probe("shop")
    blog, terminal = probe("blog"), enter()
    terminal.wait_for("Alt+s sidebar")
    before = panes()
    ours_or_leaving = "sajkl/uignxcqhd"
    keys = [key for key in string.printable[:95] if key not in ours_or_leaving]
    for key in [*keys, "C-o", *(f"M-{key}" for key in "1234567nop")]:
        terminal.press("C-b", key, "q", "y")  # q leaves a mode, and y would agree
    for button in (0, 2, 64, 65):
        terminal.click((3, 35), button)
    terminal.press("C-b", "q")
    assert terminal.wait_exit() == 0
    assert b"Probe in shop" not in terminal.raw
    assert panes() == before
    enter().wait_for("Probe in blog")
    assert instance.frame("blog")["status"] != "stopped" and blog.pane in before


def test_a_view_is_put_right_after_tmux_commands_from_outside(tmux, instance, probe, enter):
    shop, blog, terminal = probe("shop"), probe("blog"), enter()
    terminal.wait_for("Alt+s sidebar")
    view = instance.json("view", "list")[0]["id"]

    def shape():
        return instance.tmux("list-panes", "-s", "-t", view, "-F", "#{@swb_role} #{pane_width}")

    whole = shape()
    for command in (
        f"split-window -t {blog.pane}",
        f"new-window -t {view}:",
        f"kill-pane -t {view}:.{{left}}",
        f"break-pane -d -s {view}:.{{left}} -t {view}:",
        *[f"swap-pane -s {view}:.{{left}} -t {blog.pane}"] * (tmux > (3, 2)),  # it has no hook
        f"switch-client -c {terminal.tty} -t holding",
    ):
        instance.tmux(*command.split())
        until(lambda: shape() == whole, lambda command=command: f"{command}, not {shape()}")
        until(lambda: instance.tmux("list-clients", "-t", view))
    terminal.wait_for("Probe in blog")
    terminal.click((60, 5))
    terminal.type("still here")
    blog.gets("still here")
    assert "still" not in (shop.folder / "got").read_text()


def test_an_agent_that_uses_tmux_gets_a_server_of_its_own(instance, enter):
    instance.start()
    terminal = enter()
    terminal.wait_for("? for shortcuts")
    before = instance.tmux("list-panes", "-a", "-F", "#D")
    terminal.submit(
        "run 'tmux new -d; tmux split-window; tmux list-panes -a | wc -l; tmux kill-server'"
    )
    instance.wait_frame("shop", status="ready", line="Got: 2")
    assert instance.tmux("list-panes", "-a", "-F", "#D") == before


def test_a_read_only_terminal_changes_nothing(instance, probe, enter):
    def view():  # its status follows the probe's output
        return instance.json("view", "list")[0] | {"status": None}

    probe("shop")
    blog, writer = probe("blog"), enter()
    writer.wait_for("Alt+s sidebar")
    before = view() | {"clients": 1}
    reader = instance.terminal(
        "view", "attach", "--view", "shop", "--read-only", columns=90, rows=20
    )
    reader.wait_for("Probe in blog")
    reader.press("M-j", "M-c", "M-s", "x", "C-b", "z")
    reader.click((5, 3))
    reader.press("M-q")
    assert reader.wait_exit() == 0
    writer.type("mine")
    assert "x" not in blog.gets("mine")
    assert blog.size == (85, 35)
    until(lambda: view() == before, lambda: f"{before}, not {view()}")


def test_a_terminal_with_a_cursor_of_its_own_is_reported(instance, probe, enter):
    probe()
    enter().wait_for("Probe in shop")
    view = instance.json("view", "list")[0]["id"]
    socket = instance.json("backend", "status")["tmux_socket"]
    odd = instance.terminal("-S", socket, "attach", "-f", "active-pane", "-t", view, program="tmux")
    odd.wait_for("active-pane")
    assert "active-pane" in instance.json("view", "list")[0]["degraded"]
