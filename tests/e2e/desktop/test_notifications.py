"""Notifications, on a real server."""

import pytest

from tests.rigs.waiting import until


@pytest.fixture
def desktop(sway):
    sway.start_notifications()
    return sway


def titles(desktop):
    return [notification.title for notification in desktop.bus.notifications]


def test_a_question_is_told_once_leads_to_its_view_and_goes_when_answered(instance, desktop):
    instance.start()
    desktop.start_tray()
    desktop.wait_entry("shop — ready")
    instance.type("shop", "ask 'echo \"<b>\" && true' then hold")
    told = desktop.wait_notification("shop needs input")
    assert "&lt;b&gt;" in told.text and "&amp;&amp;" in told.text
    instance.kill_backend()
    desktop.press_notification()
    until(desktop.view_windows, lambda: f"a window, not {desktop.bus.notifications}")

    instance.tmux("send-keys", "-t", instance.pane("shop"), "Enter")
    until(lambda: not desktop.notifications_shown(), "it to be withdrawn")
    assert titles(desktop) == ["shop needs input"]


def test_a_turn_is_silent_in_the_focused_terminal_and_told_in_a_buried_one(instance, desktop):
    instance.start("shop"), instance.start("blog")
    desktop.start_tray()
    desktop.open_window("mine", "swbctl", "view", "attach", "--view", "shop")
    instance.wait_status(lambda status: status["views"][0]["clients"], "the attach")

    def turn(name, step):
        instance.type(name, f"hold {step}")
        desktop.wait_entry(f"{name} — working")
        until(lambda: not desktop.notifications_shown(), "older news to be withdrawn")
        instance.release(step)
        desktop.wait_entry(f"{name} — ready")

    turn("shop", "watched")
    turn("blog", "unattended")
    desktop.wait_notification("blog has finished")
    assert titles(desktop) == ["blog has finished"]

    instance.type("blog", "hold rest")
    desktop.open_window("browser")
    turn("shop", "buried")
    desktop.wait_notification("shop has finished")
    desktop.click("shop")
    until(lambda: not desktop.notifications_shown(), "it to be withdrawn")


def test_a_terminal_beside_the_tray_does_not_say_it_again_and_one_elsewhere_does(instance, desktop):
    instance.start("shop"), instance.start("blog")
    desktop.start_tray()
    desktop.wait_entry("blog — ready")
    attach = "view", "attach", "--view", "shop"
    beside = instance.terminal(*attach)
    elsewhere = instance.terminal(*attach, env={"WAYLAND_DISPLAY": ""})
    instance.wait_status(lambda status: status["views"][0]["clients"] == 2, "both to attach")
    instance.type("blog", "ask")
    desktop.wait_notification("blog needs input")
    until(lambda: b"\x1b]9;Switchboard: blog" in elsewhere.raw, "the terminal's notification")
    assert b"\x1b]9;" not in beside.raw


def test_a_burst_is_one_notification_that_shrinks_and_goes_with_the_tray(instance, desktop):
    names = "shop", "blog", "wiki"
    for name in names:
        instance.start(name)
        instance.type(name, "hold then ask then hold end")
    tray = desktop.start_tray()
    desktop.wait_entry("wiki — working")
    instance.release()
    told = desktop.wait_notification("3 things")
    assert sorted(told.buttons) == ["Open: blog", "Open: shop", "Open: wiki"]
    assert desktop.notifications_shown() == 1

    instance.tmux("send-keys", "-t", instance.pane("shop"), "Enter")
    until(lambda: titles(desktop)[-1].startswith("2 things"), "it to shrink")
    assert desktop.notifications_shown() == 1
    tray.terminate()
    until(lambda: not desktop.notifications_shown(), "it to go")
