"""Photographs the tray on a real X11 desktop, for the manual. `packaging/pictures` runs it."""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from PIL import ImageGrab
from Xlib.display import Display

from tests.rigs.desktop import X11
from tests.rigs.instance import FAKE_AGENT, Instance
from tests.rigs.waiting import until

WIDTH, HEIGHT = 1280, 600
# By a phrase in a prompt or a brief.
SCENES = """
"Add a login page" = '''
note "I will add the form first, and then its handler."
then run "seq 64 > login.html; git add login.html"
then note "login.html has an email and a password field. Now the handler." then hold'''
"Upgrade" = "ask 'npm install astro@latest'"
"""
DUNST = """[global]
origin = bottom-right
offset = 10x20
width = 306
font = DejaVu Sans 10
frame_color = "#ffb020"
frame_width = 2
padding = 12
horizontal_padding = 12
max_icon_size = 40
show_indicators = false
[urgency_normal]
background = "#232a36"
foreground = "#f2f5f9"
"""
XTERM = [
    *("xterm", "-name", "{identity}", "-fa", "DejaVu Sans Mono", "-fs", "10"),
    *("-bg", "#16181d", "-fg", "#d5d8de", "-geometry", "116x31+16+26", "-e"),
]


def photograph(instance: Instance, desktop: X11, file: Path) -> None:
    (scenes := instance.root / "scenes.toml").write_text(SCENES)
    profile = {"kind": "claude", "command": [*FAKE_AGENT, "--scenes", str(scenes)]}
    instance.configure(default_provider="scripted", profiles={"scripted": profile})
    instance.configure(desktop={"terminal": XTERM})
    for name in ("shop", "blog", "api"):
        instance.start(name)
    instance.project("notes", add=True)
    instance.run(
        "task", "push", "--frame", "shop", "--title", "Login", "--brief", "Add a login page"
    )
    instance.wait_screen("shop/login", "Now the handler")

    with closing(Display(instance.env["DISPLAY"])) as display:
        display.screen().root.change_attributes(background_pixel=0x3B4A63)
        display.screen().root.clear_area()
    desktop.start_panel("--align", "right", "--widthtype", "pixel", "--width", 296, "--padding", 2)
    desktop.start_notifications(DUNST)
    desktop.start_tray()
    desktop.pick(0)
    until(desktop.view_windows, "the view's window")
    instance.type("blog", "Upgrade Astro")
    desktop.wait_notification("blog needs input")
    desktop.open_menu()
    time.sleep(6)  # notices fade, and the counts of changed lines come in
    ImageGrab.grab((0, 0, WIDTH, HEIGHT), xdisplay=instance.env["DISPLAY"]).save(
        file, optimize=True
    )


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as root,
        closing(Instance(Path(root))) as scratch,
        closing(X11(scratch, f"{WIDTH}x{HEIGHT}")) as x11,
    ):
        photograph(scratch, x11, target := Path(sys.argv[1], "tray.png"))
    print(target)
