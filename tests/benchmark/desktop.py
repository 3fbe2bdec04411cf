"""The tray on real desktops, among many views and projects."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing

import psutil
from jeepney.bus_messages import MatchRule, message_bus
from jeepney.io.blocking import open_dbus_connection

from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.views import ViewEnter
from tests.benchmark.figures import BYTES, SHARE, Row
from tests.benchmark.stage import Stage, name, rest, serial
from tests.rigs.desktop import X11, Sway
from tests.rigs.waiting import PATIENCE, until

_LIMIT = 0.05


class Tray(Stage):
    """Agent 0 runs, and is the first view."""

    def fill(self, views: int, projects: int) -> None:
        self.instance.start(name(0))
        for number in range(1, projects):
            self.instance.api.call(ProjectAdd(str(self.instance.project(name(number), git=False))))
            if number < views:
                self.instance.api.call(ViewEnter(project=name(number)))

    def start(self, desktop) -> None:
        self.desktop, self._process = desktop, psutil.Process(desktop.start_tray().pid)

    def overhead(self) -> list[psutil.Process]:
        return [self._process]

    def resident(self) -> float:
        return self._process.memory_info().rss

    def labelled(self, label: str, act) -> float:
        """When the tray tells the panel of an entry with this label."""
        with open_dbus_connection(self.desktop.bus.address) as panel:
            rule = MatchRule(type="signal", member="ItemsPropertiesUpdated")
            panel.send_and_get_reply(message_bus.AddMatch(rule))
            act()
            while repr(label) not in repr(panel.receive(timeout=PATIENCE).body):
                pass
            return time.time()

    def badge(self) -> float:
        gate = f"gate{serial()}"
        self.instance.type(name(0), f"hold {gate} then ask")
        self.desktop.wait_entry(f"{name(0)} — working")
        rest()
        self.forget_marks()
        seen = self.labelled(f"{name(0)} — needs input", lambda: self.instance.release(gate))
        self.instance.wait_screen(name(0), "Do you want")
        self.instance.tmux("send-keys", "-t", self.instance.pane(name(0)), "Enter")
        self.desktop.wait_entry(f"{name(0)} — ready")
        return seen - self.mark("asking")

    def new_project(self) -> float:
        """Its name comes first, so every page of the submenu changes."""
        folder, sent = self.instance.project(f"a-{9999 - serial()}", git=False), []
        rest()

        def add():
            sent.append(time.time())
            self.instance.api.call(ProjectAdd(str(folder)))

        return self.labelled(folder.name, add) - sent[0]

    def raises(self, samples: int) -> Iterator[float]:
        """From the panel's word of a click until sway says that the window has the focus."""
        sway = self.desktop
        sway.click(name(1))
        (window,) = until(sway.view_windows, "the window")
        self.instance.wait_status(lambda status: status["views"][1]["clients"], "the attach")
        item, entry = sway.item(), sway.wait_entry(name(1))
        subscribe = "swaymsg", "-r", "-m", "-t", "subscribe", '["window"]'
        events = map(json.loads, sway.start(*subscribe, stdout=subprocess.PIPE).stdout)
        focused = (event["container"]["id"] for event in events if event["change"] == "focus")
        for _ in range(samples):
            sway.leave_workspace()
            rest()
            began = time.time()
            sway.click_number(entry, item)
            assert str(next(focused)) == window
            yield time.time() - began


def tray(effort) -> Iterator[Row]:
    views, projects, samples = effort.crowd, effort.crowd * 4, effort.samples
    among = f"{views} views and {projects} projects"
    with Tray() as stage:
        stage.fill(views, projects)
        with closing(X11(stage.instance)) as x11:
            x11.start_panel()
            stage.start(x11)
            x11.pick(1)
            until(x11.view_windows, "the window")
            yield from _at_rest(stage, effort.idle_seconds, f"on X11, {among}")
        del stage.instance.env["DISPLAY"]
        with closing(Sway(stage.instance)) as sway:
            sway.start_notifications()
            stage.start(sway)
            badges = [stage.badge() for _ in range(samples)]
            yield Row(f"Tray: status to the menu, {among}", badges, limit=_LIMIT)
            yield Row("Tray: click to raised window", list(stage.raises(samples)), limit=_LIMIT)
            added = [stage.new_project() for _ in range(samples // 2)]
            yield Row("Tray: new project to the menu", added, limit=_LIMIT)
            yield from _at_rest(stage, effort.idle_seconds, "on sway")


def _at_rest(stage: Tray, seconds: float, where: str) -> Iterator[Row]:
    yield Row(f"Tray: idle CPU {where}", [stage.idle_share(seconds)], unit=SHARE, limit=0.0001)
    yield Row(f"Tray: resident memory {where}", [stage.resident()], unit=BYTES, limit=90e6)
