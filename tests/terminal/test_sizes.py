"""Terminals of different sizes, together and one after another."""

import psutil

from tests.rigs.waiting import until


def test_agents_begin_at_their_size_and_a_small_terminal_joins_a_large_one(
    tmux, instance, probe, enter
):
    shop = probe("shop")
    assert (shop.folder / "first-size").read_text().split() == ["47", "125"]  # nobody is attached
    large = enter(columns=160, rows=50)
    shop.has_size(125, 49)
    blog = probe("blog")
    assert (blog.folder / "first-size").read_text().split() == ["49", "125"]
    large.wait_for("Probe in blog")
    push = "task", "push", "--frame", "blog", "--title", "Child", "--brief", "Wait."
    child = instance.json(*push, "--background", "--provider", "fake")
    shape = (
        "display-message",
        "-p",
        "-t",
        instance.pane(child["id"]),
        "#{pane_width} #{pane_height}",
    )
    assert instance.tmux(*shape) == "125 49"

    small = enter(columns=36, rows=17)
    blog.has_size(36, 16)
    for terminal in (small, large):
        terminal.wait_for("Probe in blog")
    small.type("small")
    blog.gets("small")
    assert shop.size == (125, 49)

    large.type("large")
    blog.gets("large")
    blog.has_size(125, 49)
    large.wait_for("Alt+s sidebar")
    small.type("again")
    small.wait_for("Probe in blog")


def test_the_smallest_terminal_can_set_the_size_instead(instance, probe, enter):
    instance.configure(view={"window_size": "smallest", "sidebar_width": 20})
    shop = probe()
    enter(columns=100, rows=20).wait_for("Probe in shop")
    large = enter(columns=160, rows=50)
    large.wait_for("Probe in shop")
    large.type("x")
    shop.gets("x")
    shop.has_size(79, 19)
    instance.configure(view={"sidebar_width": 30})
    shop.has_size(69, 19)


def test_a_terminal_squeezed_to_a_sliver_under_a_popup_harms_no_agent(probe, enter):
    shop, terminal = probe(), enter("--mode", "direct")
    terminal.wait_for("Probe in shop")
    terminal.press("M-/")
    terminal.wait_for("Find")
    terminal.resize(3, 2)
    shop.has_size(3, 1)
    terminal.type("typed")
    shop.gets("typed")
    terminal.resize(120, 36)
    shop.has_size(120, 35)


def test_the_mode_keeps_the_agent_and_its_zoom_and_a_dead_sidebar_comes_back(
    tmux, instance, probe, enter
):
    def sidebars():
        view = instance.frame("shop")["view"]
        everyone = psutil.process_iter(["cmdline"])
        return [p for p in everyone if (p.info["cmdline"] or [])[-2:] == ["--view", view]]

    shop, terminal = probe(), enter()
    pid = instance.frame("shop")["pid"]
    terminal.wait_for("Alt+s sidebar")
    terminal.press("C-b", "z")
    shop.has_size(120, 35)
    assert instance.json("view", "list")[0]["mode"] == "navigator"
    terminal.press("M-c")
    until(lambda: not sidebars(), "the sidebar to end")
    terminal.press("M-c")
    (first,) = until(sidebars, "the sidebar to start")
    zoomed = "display-message", "-p", "-t", shop.pane, "#{window_panes} #{window_zoomed_flag}"
    until(lambda: instance.tmux(*zoomed) == "2 1", "the zoom to be kept")
    terminal.press("C-b", "z")
    terminal.wait_for("Alt+s sidebar")

    first.kill()
    until(lambda: sidebars() not in ([], [first]), "another sidebar")
    terminal.press("M-s")
    terminal.wait_for("Space more")
    assert instance.frame("shop")["pid"] == pid
