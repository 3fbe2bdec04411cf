"""How a user with nothing but a terminal learns that an agent wants them."""

import json
import re

from tests.rigs.waiting import until


def two_projects(instance):
    instance.start("shop")
    for name in ("blog", "wiki"):
        instance.project(name, add=True, git=False)
        instance.run("view", "focus", "--view", "shop", "--frame", name)
        instance.run("frame", "start", "--frame", name)
    instance.run("view", "focus", "--view", "shop", "--frame", "shop")


def notifications(terminal, kind=rb"777;notify"):
    return [text.decode() for text in re.findall(rb"\x1b\]%s;(.*?)\x1b" % kind, terminal.raw)]


def test_bell_title_notification_and_count_and_one_key_to_the_longest_wait(tmux, instance, enter):
    two_projects(instance)
    hostile = "#(touch ran) #[fg=red]#{pid} %H; ##"
    instance.run("frame", "rename", "--frame", "wiki", "--title", hostile)
    terminal = enter("--mode", "direct")
    terminal.wait_for("in shop ·")
    for name in ("wiki", "blog"):
        instance.run("prompt", "send", "--frame", name, f"[[ask 'rm {name}']]")
        instance.wait_frame(name, status="needs-input")
    terminal.wait_for("◆ 2 waiting (Alt+a)")
    terminal.wait(lambda: terminal.screen.title == "(2) shop - Switchboard", "the title")
    terminal.wait(lambda: len(notifications(terminal)) == 2, "two notifications")
    assert re.fullmatch("blog needs input;.*rm blog", notifications(terminal)[-1])
    assert len(notifications(terminal)) == len(notifications(terminal, b"9")) == 2
    assert b"\a\x1b]9;" in terminal.raw

    terminal.press("M-a")
    terminal.wait_for("rm wiki")
    terminal.wait_for(f"◆ {hostile}")
    terminal.wait(lambda: terminal.screen.title == f"(2) {hostile} - Switchboard", "the title")
    terminal.click("1 waiting")
    terminal.wait_for("rm blog")
    instance.run("frame", "rename", "--frame", "blog", "--title", "A title too long for the line")
    terminal.resize(40, 12)
    terminal.wait(lambda: re.fullmatch(r".*A title too.* 1 waiting \(Alt\+a\)", terminal.lines[11]))
    assert not list(instance.root.rglob("ran"))


def test_the_agent_on_screen_calls_only_while_the_user_is_in_another_window(instance, enter):
    instance.start()
    terminal = enter(env={"TERM_PROGRAM": "ghostty"})
    terminal.wait_for("? for shortcuts")
    terminal.submit("say Watched")
    instance.wait_frame("shop", status="ready", line="Watched")
    terminal.submit("hold then say Missed")
    instance.wait_frame("shop", status="working")
    terminal.type("\x1b[O")
    until(
        lambda: "focused" not in instance.tmux("list-clients", "-t", instance.frame("shop")["view"])
    )
    instance.release()
    terminal.wait(lambda: notifications(terminal, b"9"), "a notification")
    assert notifications(terminal, b"9") == ["Switchboard: shop is ready: Missed"]
    assert not notifications(terminal)  # this terminal would show both


def test_on_status_gets_each_change_in_order_and_notify_can_be_turned_off(instance, enter):
    heard = instance.home / "heard"
    instance.configure(on_status=["sh", "-c", f"cat >> {heard}"], view={"notify": False})
    two_projects(instance)
    terminal = enter()
    terminal.wait_for("in shop ·")
    instance.run("prompt", "send", "--frame", "blog", "[[ask]]")
    terminal.wait_for("◆ blog")
    instance.run("frame", "stop", "--frame", "blog")

    def changes():
        frames = map(json.loads, heard.read_text().splitlines())
        return [frame["status"] for frame in frames if frame["name"] == "blog"]

    until(lambda: changes()[-3:] == ["working", "needs-input", "stopped"], lambda: str(changes()))
    assert not notifications(terminal)
