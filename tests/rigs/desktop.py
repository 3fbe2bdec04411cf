"""Real desktops for an instance: X11 with openbox and trayer, and headless sway with swaybar."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from jeepney import DBusErrorResponse

from tests.rigs import bus
from tests.rigs.instance import BIN, Instance
from tests.rigs.waiting import PATIENCE, until

_BAR = "bar {\nposition top\n}\n"
_NOBODY = 65534
_SHORT_MENU = 150  # pixels; with no status it has three rows
_DUNST = "/org/freedesktop/Notifications", "org.dunstproject.cmd0"
_SECRETS = "org.freedesktop.secrets", "/org/freedesktop/secrets"
_WATCHER = "org.kde.StatusNotifierWatcher"


class Session:
    """A session bus. What is started here ends with it."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.runtime = Path(tempfile.mkdtemp(prefix="swb-", dir="/tmp"))
        self._started: list[subprocess.Popen] = []
        (self.runtime / "bus.conf").write_text(bus.CONFIG.format(self.runtime / "bus"))
        address = self.announced(
            "dbus-daemon", f"--config-file={self.runtime}/bus.conf", "--print-address"
        )
        instance.env |= {"XDG_RUNTIME_DIR": str(self.runtime), "DBUS_SESSION_BUS_ADDRESS": address}
        self.bus = bus.Bus(address)

    def start(self, *command, env=None, **options) -> subprocess.Popen:
        with open(self.instance.root / f"{Path(command[0]).name}.log", "a") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log} | options
            env = self.instance.env | (env or {})
            self._started.append(subprocess.Popen(list(map(str, command)), env=env, **options))
        return self._started[-1]

    def announced(self, *command) -> str:
        """Start a server, and give the line that it prints when it is ready."""
        with self.start(*command, stdout=subprocess.PIPE, text=True).stdout as said:
            return said.readline().strip()

    def start_keyring(self) -> subprocess.Popen:
        """GNOME Keyring, with its login keyring made and unlocked."""
        command = "gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock"
        keyring = self.start(*command, stdin=subprocess.PIPE)
        with keyring.stdin as password:
            password.write(b"password")
        self.bus.wait_for(_SECRETS[0])
        until(lambda: self._ask_keyring("ReadAlias", "s", "default")[0] != "/", "a keyring")
        return keyring

    def lock_keyring(self) -> None:
        self._ask_keyring("Lock", "ao", list(self._ask_keyring("ReadAlias", "s", "default")))

    def keyring_entries(self) -> list[str]:
        items, _ = self._ask_keyring("SearchItems", "a{ss}", {})
        attributes = "org.freedesktop.Secret.Item.Attributes"
        try:
            return sorted(self.bus.get(_SECRETS[0], each, attributes)["username"] for each in items)
        except DBusErrorResponse:  # one has just been deleted
            return self.keyring_entries()

    def _ask_keyring(self, method, *arguments):
        return self.bus.call(*_SECRETS, f"org.freedesktop.Secret.Service.{method}", *arguments)

    def output(self, *command) -> str:
        return self.instance.execute(*command, status=None).stdout.strip()

    def close(self) -> None:
        self.bus.close()
        for process in reversed(self._started):
            process.terminate()
            process.wait(PATIENCE)
        shutil.rmtree(self.runtime)
        assert "Traceback" not in self.tray_log, self.tray_log

    @property
    def tray_log(self) -> str:
        log = self.instance.root / "swbctl.log"
        return log.read_text() if log.exists() else ""


class Desktop(Session):
    def start_tray(self, **options) -> subprocess.Popen:
        return self.start(BIN / "swbctl", "tray", **options)

    def start_notifications(self, look: str = "") -> subprocess.Popen:
        settings = f"[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n{look}"
        (self.runtime / "dunstrc").write_text(settings)
        # On Wayland, dunst 1.9 crashes if a busy compositor still holds both of its buffers.
        display = self.instance.env.get("DISPLAY") or self.start_x("640x480")
        on_x11 = "env", "-u", "WAYLAND_DISPLAY", f"DISPLAY={display}"
        dunst = self.start(*on_x11, "dunst", "-config", self.runtime / "dunstrc")
        self.bus.wait_for(bus.NOTIFICATIONS)
        return dunst

    def start_x(self, size: str) -> str:
        steady = "-noreset", "-ardelay", 60_000  # or a key that xdotool is slow to lift repeats
        return ":" + self.announced("Xvfb", "-displayfd", 1, "-screen", 0, f"{size}x24", *steady)

    def notifications_shown(self) -> int:
        return self.bus.get(bus.NOTIFICATIONS, _DUNST[0], f"{_DUNST[1]}.displayedLength")

    def wait_notification(self, text: str) -> bus.Notification:
        def found():
            return next((n for n in self.bus.notifications if text in f"{n.title} {n.text}"), None)

        notification = until(found, lambda: f"{text!r} among {self.bus.notifications}")
        until(self.notifications_shown, "it to be shown")
        return notification

    def press_notification(self) -> None:
        self.bus.call(bus.NOTIFICATIONS, _DUNST[0], f"{_DUNST[1]}.NotificationAction", "u", 0)

    def view_windows(self) -> list[str]:
        return [window for window, name in self.windows().items() if "switchboard-" in name]

    def open_window(self, name: str, *command) -> str:
        """A terminal of the user's own, once it has the keyboard."""
        before = self.windows()
        self.start(*self.terminal(name), *(command or ["cat"]))
        window = until(lambda: set(self.windows()) - set(before), f"window {name}").pop()
        until(lambda: self.focused() == window, f"{name} to have the keyboard")
        return window


class X11(Desktop):
    def __init__(self, instance: Instance, size: str = "1280x720") -> None:
        super().__init__(instance)
        instance.env["DISPLAY"] = self.start_x(size)
        instance.configure(desktop={"terminal": "xterm"})
        ready = self.runtime / "openbox.ready"
        self.start("openbox", "--startup", f"touch {ready}")
        until(ready.exists, "openbox")

    def terminal(self, name):
        return "xterm", "-name", name, "-e"

    def start_panel(self, *look) -> subprocess.Popen:
        return self.start("trayer", "--edge", "top", "--height", 28, *look)

    def windows(self) -> dict[str, str]:
        listed = re.findall(r"0x\w+", self.output("xprop", "-root", "_NET_CLIENT_LIST"))
        return {str(int(w, 16)): self.output("xprop", "-id", w, "WM_CLASS") for w in listed}

    def focused(self) -> str:
        return self.output("xdotool", "getactivewindow")

    def focused_title(self) -> str:
        return self.output("xdotool", "getactivewindow", "getwindowname")

    def leave_workspace(self) -> None:
        self.output("xdotool", "set_desktop", 2)
        until(lambda: not self.focused(), "an empty workspace")

    def own_windows(self) -> list[str]:
        """The tray's visible windows: its icon, then its menu or dialogs."""
        search = "xdotool", "search", "--onlyvisible", "--class", "^Switchboard$"
        return self.output(*search).split()

    def open_menu(self) -> str:
        """Click the icon, until it has docked and the tray has heard from the backend."""

        def attempt():
            windows = {window: self._height(window) for window in self.own_windows()}
            if menu := next((w for w, height in windows.items() if height > _SHORT_MENU), None):
                return menu
            if icon := min(windows, key=windows.get, default=None):  # opens it, or closes it
                self.output("xdotool", "mousemove", "--window", icon, 8, 8, "click", 1)
                with suppress(AssertionError):
                    until(lambda: len(self.own_windows()) != len(windows), timeout=3)
            return None

        return until(attempt, "the menu")

    def pick(self, place: int) -> None:
        """Choose that one of the menu's entries that can be chosen."""
        menu = self.open_menu()
        self.output("xdotool", "key", *["Down"] * (place + 1), "Return")
        until(lambda: menu not in self.own_windows(), "the menu to close")

    def _height(self, window: str) -> int:
        size = re.search(r"\d+x(\d+)", self.output("xdotool", "getwindowgeometry", window))
        return int(size[1]) if size else 0


class Sway(Desktop):
    """Its panel takes the menu over D-Bus, so a test can read it."""

    def __init__(self, instance: Instance, *, panel=True) -> None:
        super().__init__(instance)
        (self.runtime / "sway.conf").write_text("xwayland disable\n" + _BAR * panel)
        user = {"user": _NOBODY, "group": _NOBODY} if os.geteuid() == 0 else {}
        if user:
            os.chown(self.runtime, _NOBODY, _NOBODY)
        instance.env["SWAYSOCK"] = str(self.runtime / "sway")
        instance.configure(desktop={"terminal": "foot"})
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "PATH": os.defpath}
        self.start("sway", "-c", self.runtime / "sway.conf", env=headless, cwd="/", **user)
        until(lambda: "human_readable" in self.output("swaymsg", "-r", "-t", "get_version"), "sway")
        instance.env["WAYLAND_DISPLAY"] = next(self.runtime.glob("wayland-?")).name
        if panel:
            self.bus.wait_for(_WATCHER)

    def start_panel(self) -> None:
        (self.runtime / "sway.conf").write_text("xwayland disable\n" + _BAR)
        self.output("swaymsg", "reload")
        self.bus.wait_for(_WATCHER)

    def terminal(self, name):
        return "foot", f"--app-id={name}"

    def windows(self) -> dict[str, str]:
        return {str(node["id"]): node["app_id"] for node in self._nodes() if node.get("pid")}

    def focused(self) -> str:
        return next((str(n["id"]) for n in self._nodes() if n["focused"] and n.get("pid")), "")

    def leave_workspace(self) -> None:
        self.output("swaymsg", "workspace", "3")

    def items(self) -> list[str]:
        """The name on the bus of each icon."""
        listed = _WATCHER, "/StatusNotifierWatcher", f"{_WATCHER}.RegisteredStatusNotifierItems"
        return [item.partition("/")[0] for item in self.bus.get(*listed)]

    def item(self) -> str:
        return until(self.items, "the icon")[-1]

    def menu(self, item=None) -> dict[str, int]:
        """Each label as the panel gets it, and its number."""
        try:
            _, tree = self._ask_menu(item, "GetLayout", "iias", 0, -1, [])
        except DBusErrorResponse:  # the icon is being made, or made anew
            return {}
        nodes = [tree]
        for node in nodes:
            nodes += [child for _, child in node[2]]
        return {node[1]["label"][1]: node[0] for node in nodes if "label" in node[1]}

    def wait_entry(self, label: str, item=None) -> int:
        return until(lambda: self.menu(item).get(label), lambda: f"{label!r} in {self.menu(item)}")

    def click(self, label: str, item=None) -> None:
        self.click_number(self.wait_entry(label, item), item)

    def click_number(self, entry: int, item=None) -> None:
        self._ask_menu(item, "Event", "isvu", entry, "clicked", ("i", 0), 0)

    def _ask_menu(self, item, method, *arguments):
        method = f"com.canonical.dbusmenu.{method}"
        return self.bus.call(item or self.item(), "/MenuBar", method, *arguments)

    def _nodes(self) -> list[dict]:
        nodes = [json.loads(self.output("swaymsg", "-r", "-t", "get_tree"))]
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
        return nodes
