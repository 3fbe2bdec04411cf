"""The menu's other entries, and other hosts."""

import shutil
from contextlib import closing

import psutil

from tests.rigs.sshd import Sshd
from tests.rigs.waiting import until


def test_a_folder_from_the_dialog_becomes_a_project_and_opens(instance, x11):
    folder = instance.project("R&D <b>")
    x11.start_panel()
    x11.start_tray()
    x11.pick(0)
    until(lambda: x11.focused_title() == "Add project", "the dialog")
    x11.output("xdotool", "type", folder)
    x11.output("xdotool", "key", "Return")
    instance.wait_status(lambda status: status["views"] and status["views"][0]["clients"])
    assert [project["path"] for project in instance.json("project", "list")] == [str(folder)]


def test_one_recovery_opens_its_view_and_another_is_explained_and_dismissed(instance, x11):
    instance.start("shop")
    instance.type("shop", "say hello")
    instance.wait_screen("shop", "● hello")
    instance.run("frame", "wait", "--frame", "shop")
    instance.run("frame", "stop", "--frame", "shop")
    blog = instance.project("blog", add=True)
    x11.start_panel()
    x11.start_notifications()
    x11.start_tray()
    x11.open_menu()
    x11.output("xdotool", "key", "Escape")

    shutil.rmtree(blog)
    instance.run("status")
    assert x11.wait_notification("blog needs repair").buttons == ["Details"]
    x11.press_notification()
    until(lambda: x11.focused_title() == "Switchboard", "the explanation")
    x11.output("xdotool", "key", "Tab", "space")
    instance.wait_status(lambda status: not status["recoveries"], "it to be dismissed")
    until(lambda: not x11.notifications_shown(), "it to be withdrawn")

    shutil.rmtree(instance.home / ".claude/projects")
    instance.run("frame", "reopen", "--frame", "shop", status=3)
    assert x11.wait_notification("shop needs repair").buttons == ["Open"]
    x11.press_notification()
    instance.wait_status(lambda status: status["views"][0]["clients"], "its view")


def test_after_a_reboot_one_click_resumes_all_in_a_login_shells_environment(instance, sway):
    sessions = {}
    for name in ("shop", "blog"):
        instance.start(name)
        instance.type(name, "say hello")
        instance.wait_screen(name, "● hello")
        instance.run("frame", "wait", "--frame", name)
        sessions[name] = instance.frame(name)["session"]
    tmux = psutil.Process(int(instance.tmux("display-message", "-p", "#{pid}")))
    instance.kill_backend()
    tmux.kill()
    (instance.root / "projects/blog").rename(instance.root / "moved")
    (instance.home / ".profile").write_text("export FROM_LOGIN=yes\n")
    instance.run("status")
    sway.start_notifications()
    sway.start_tray(env={"FROM_DESKTOP": "yes"})

    sway.click("Resume all 2 agents")
    shop = instance.wait_frame("shop", status="ready")
    assert shop["session"] == sessions["shop"]
    assert psutil.Process(shop["pid"]).environ().keys() > {"FROM_LOGIN", "FROM_DESKTOP"}
    assert "blog" in sway.wait_notification("1 of 2 agents did not come back").text

    (instance.root / "moved").rename(instance.root / "projects/blog")
    sway.click("Resume the agent")
    assert instance.wait_frame("blog", status="ready")["session"] == sessions["blog"]


def test_another_hosts_entries_are_marked_notify_open_and_go_offline(instance, make_instance, sway):
    far = make_instance()
    with closing(Sshd(far)) as box:
        far.start("shop")
        box.add(instance, "box")
        sway.start_notifications()
        sway.start_tray()
        sway.wait_entry("shop @ box — ready")

        far.type("shop", "ask")
        sway.wait_entry("shop @ box — needs input")
        sway.wait_notification("shop @ box needs input")
        sway.press_notification()
        far.wait_status(lambda status: status["views"][0]["clients"], "the attach")
        (window,) = until(sway.view_windows, "the window")
        sway.leave_workspace()
        sway.click("shop @ box")
        until(lambda: sway.focused() == window, "it to be raised")

        instance.configure(default_provider="shell")
        instance.start("blog")
        sway.click("blog")
        instance.wait_status(lambda status: status["views"][0]["clients"], "the local window")
        until(lambda: sway.focused() not in ("", window), "it to have the keyboard")
        instance.type("blog", "swbctl view enter --host box --view shop")
        until(lambda: sway.focused() == window, "the other host's window")
        assert [view["clients"] for view in instance.json("status")["views"]] == [1, 1]

        box.cut()
        sway.wait_entry("shop @ box — offline")
        sway.click("shop @ box")
        sway.wait_notification("offline")
