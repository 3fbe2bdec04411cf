"""A view's one window, on real desktops."""

import psutil
import pytest

from switchboard.api.requests.windows import WindowClaim, WindowOpen, WindowWait
from switchboard.errors import Blocked
from switchboard.model.windows import Presence, identity
from tests.rigs.waiting import until

AWKWARD = 'R&D_<b>it\'s &"$(id)"'


def wait_attached(instance, **clients):
    def counted(status):
        return {view["name"]: view["clients"] for view in status["views"]} == clients

    instance.wait_status(counted, f"clients: {clients}")


def open_raise_and_recover(instance, desktop, click_project):
    click_project()
    wait_attached(instance, shop=1)
    (window,) = until(desktop.view_windows, "the view's window")
    until(lambda: desktop.focused() == window, "it to have the keyboard")

    desktop.leave_workspace()
    desktop.open_window("other")
    click_project()
    until(lambda: desktop.focused() == window, "it to be raised")
    assert desktop.view_windows() == [window]

    instance.run("frame", "start", "--frame", "shop")
    before = instance.wait_frame("shop", status="ready")
    instance.tmux("kill-server")
    assert desktop.wait_notification("needs repair").buttons == ["Resume all"]
    desktop.press_notification()
    instance.wait_status(lambda status: not status["recoveries"], "the recovery to go")
    assert instance.wait_frame("shop", status="ready")["pid"] != before["pid"]
    until(lambda: not desktop.notifications_shown(), "the notification to go")


def test_on_x11_a_click_opens_then_raises_and_a_notification_repairs(instance, x11):
    instance.project(add=True)
    x11.start_notifications()
    x11.start_tray()
    until(lambda: "no system tray" in x11.tray_log, "the tray to miss its panel")
    x11.start_panel()
    open_raise_and_recover(instance, x11, lambda: x11.pick(len(instance.json("view", "list"))))


def test_on_sway_a_click_opens_then_raises_and_a_notification_repairs(instance, sway):
    instance.project(add=True)
    sway.start_notifications()
    sway.start_tray()
    open_raise_and_recover(instance, sway, lambda: sway.click("shop"))


def test_ten_clicks_on_each_of_two_trays_give_one_window(instance, sway):
    instance.run("project", "add", instance.project(), "--name", "shop")
    instance.run("view", "enter", "--project", "shop", "--no-attach")
    launches = instance.root / "launches"
    counting = ["sh", "-c", f'echo >>{launches}; exec foot --app-id="$0" "$@"', "{identity}"]
    instance.configure(desktop={"terminal": counting})
    sway.start_tray()
    first = sway.item()
    sway.wait_entry("shop")
    same_display = str(sway.runtime / instance.env["WAYLAND_DISPLAY"])
    sway.start_tray(env={"WAYLAND_DISPLAY": same_display})
    second = until(lambda: {sway.item()} - {first}, "a second tray").pop()

    for _ in range(10):
        for tray in (second, first):
            sway.click("shop", tray)
    wait_attached(instance, shop=1)
    assert len(until(sway.view_windows, "the window")) == 1
    assert launches.read_text() == "\n"


def test_a_launch_that_dies_is_explained_and_frees_the_lease(instance, sway):
    instance.run("project", "add", instance.project(AWKWARD))
    name = instance.json("project", "list")[0]["name"]
    label = name.replace("_", "__").replace("&", "_&", 1)
    instance.configure(desktop={"terminal": ["sh", "-c", "echo 'no <font>' >&2; exit 1"]})
    sway.start_notifications()
    sway.start_tray()
    sway.click(label)
    assert "no &lt;font&gt;" in sway.wait_notification("did not open").text

    instance.configure(desktop={"terminal": "foot"})
    sway.click(label)
    wait_attached(instance, **{name: 1})


def test_two_windows_with_one_identity_block_with_a_message(instance, sway):
    view = instance.json("view", "enter", "--project", instance.project(), "--no-attach")
    twins = [sway.open_window(identity(view["id"])) for _ in range(2)]
    sway.start_notifications()
    sway.start_tray()
    sway.click("shop")
    sway.wait_notification("2 windows")
    assert sway.view_windows() == twins


def test_a_terminal_that_takes_no_identity_is_raised_by_its_process(instance, sway):
    instance.project(add=True)
    instance.configure(desktop={"terminal": ["foot", "--"]})
    sway.start_tray()
    sway.click("shop")
    wait_attached(instance, shop=1)
    (window,) = until(sway.windows, "the window")
    sway.leave_workspace()
    instance.kill_backend()
    sway.click("shop")
    until(lambda: sway.focused() == window, "it to be raised")


def test_where_windows_cannot_be_raised_it_says_that_the_view_is_open(instance, sway):
    instance.project(add=True)
    sway.start_notifications()
    sway.start_tray(env={"SWAYSOCK": ""})
    sway.click("shop")
    wait_attached(instance, shop=1)
    sway.click("shop")
    sway.wait_notification("already open")
    assert len(sway.windows()) == 1


def test_a_key_that_leads_to_another_view_opens_its_window_and_leaves_this_one(instance, x11):
    instance.start("shop"), instance.start("blog")
    x11.start_panel()
    tray = x11.start_tray()
    x11.pick(0)
    wait_attached(instance, shop=1, blog=0)
    (first,) = until(x11.view_windows, "the window")
    until(lambda: x11.focused() == first)
    x11.output("xdotool", "key", "alt+j")
    wait_attached(instance, shop=1, blog=1)
    until(lambda: x11.focused() not in ("", first), "the second window")
    x11.output("xdotool", "key", "alt+k")
    until(lambda: x11.focused() == first, "the first window again")

    # With no tray the key moves the window itself, and the next click brings it home.
    tray.terminate()
    tray.wait()
    x11.output("xdotool", "key", "alt+j")
    wait_attached(instance, shop=0, blog=2)
    x11.start_tray()
    x11.pick(0)
    wait_attached(instance, shop=1, blog=1)


def test_a_lease_expires_and_the_launch_that_comes_too_late_is_refused(instance):
    call, pid = instance.api.call, psutil.Process().pid
    late = call(WindowOpen("a view", "shop", ":9", seconds=0.05)).lease
    assert call(WindowWait(late)) is False
    lease = call(WindowOpen("a view", "shop", ":9")).lease
    assert call(WindowOpen("a view", "shop", ":9")).presence is Presence.OPENING
    with pytest.raises(Blocked):
        call(WindowClaim(late, pid))
    call(WindowClaim(lease, pid))
    assert call(WindowOpen("a view", "shop", ":9")).pid == pid
