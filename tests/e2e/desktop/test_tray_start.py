"""Starting the tray, and installing it."""

import configparser
import sys
from contextlib import closing

from tests.rigs.desktop import Sway
from tests.rigs.waiting import PATIENCE, until


def test_with_no_display_it_says_what_to_do(instance):
    assert instance.error("tray", status=1)["code"] == "no_display"


def test_with_a_display_that_is_not_there_it_says_so_and_does_not_abort(instance):
    absent = {"WAYLAND_DISPLAY": str(instance.root / "absent"), "QT_QPA_PLATFORM": "wayland"}
    assert "cannot open display" in instance.run("tray", status=1, env=absent).stderr


def test_without_qt_it_says_what_to_install(instance):
    hidden = "import sys, runpy; sys.modules['PySide6'] = None; runpy.run_module('switchboard_app', run_name='__main__')"  # noqa: E501
    assert "[desktop]" in instance.execute(sys.executable, "-c", hidden, "tray", status=1).stderr


def test_a_second_copy_yields_and_quitting_leaves_the_agents_running(instance, sway):
    agent = instance.start()["pid"]
    first = sway.start_tray()
    sway.wait_entry("shop — ready")
    assert "already running" in instance.run("tray").stdout

    sway.click("Start at login")
    until((instance.home / ".config/autostart/switchboard.desktop").exists, "the autostart entry")
    sway.click("Quit (agents keep running)")
    assert first.wait(PATIENCE) == 0
    assert instance.frame("shop")["pid"] == agent


def test_a_wayland_panel_that_comes_late_gets_the_icon(instance):
    instance.project(add=True)
    with closing(Sway(instance, panel=False)) as sway:
        sway.start_tray()
        until(lambda: "no system tray" in sway.tray_log, "the tray to miss its panel")
        sway.start_panel()
        sway.wait_entry("shop")
        until(lambda: len(sway.items()) == 1, "one icon")


def test_it_outlives_a_killed_backend_and_respects_a_stopped_one(instance, sway):
    instance.start()
    sway.start_tray()
    sway.wait_entry("shop — ready")
    instance.type("shop", "hold")
    sway.wait_entry("shop — working")
    instance.kill_backend()
    instance.release()
    sway.wait_entry("shop — ready")

    instance.run("backend", "stop")
    sway.wait_entry("The backend is not running.")
    assert not instance.json("backend", "status")["running"]
    instance.project("blog", add=True)
    sway.wait_entry("blog")


def test_the_desktop_entry_is_valid_for_any_home_and_uninstalls_cleanly(make_instance):
    instance = make_instance(state='my "state" 100% $HOME')
    installed = instance.json("tray", "--autostart")["files"]
    entries = [path for path in installed if path.endswith(".desktop")]
    assert (len(installed), len(entries)) == (3, 2)
    assert instance.execute("desktop-file-validate", *entries).stdout == ""
    entry = configparser.RawConfigParser()
    entry.read(entries[0])
    assert r'my \\"state\\" 100%% \\$HOME" ' in entry["Desktop Entry"]["Exec"]

    assert instance.json("tray", "--uninstall")["files"] == installed
    assert not list(instance.home.rglob("switchboard.*"))
