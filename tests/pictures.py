"""Draws the manual's pictures from a real terminal on the product. `packaging/pictures` runs it."""

import itertools
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PIL import Image

from tests.rigs import demo
from tests.rigs.instance import FAKE_AGENT, Instance

SIZE = {"columns": 112, "rows": 30}
# By a phrase in a prompt or a brief.
SCENES = """
"Limit each address" = '''
run "sh bin/scaffold limits.py" then note "The limiter is in limits.py." then hold'''
"Add a login page" = '''
note "I will add the form first, and then its handler."
then run "sh bin/scaffold login.html"
then say "login.html has an email and a password field, and posts to /login.
Should a wrong password say which of the two was wrong?"'''
"No, that would" = '''
run "sh bin/scaffold login.py"
then say "Then both get one message, from login.py. Shall I hand the task back to shop?"'''
"Find the flaky test" = "note 'It depends on the time zone.' then complete 'Pinned the zone.'"
"Pinned the zone" = "say 'The flaky test is fixed.'"
"Upgrade" = "ask 'npm install astro@latest'"
"Document" = "say 'Every endpoint has an example now.'"
"""


@contextmanager
def _instance() -> Iterator[Instance]:
    with tempfile.TemporaryDirectory() as root, closing(Instance(Path(root))) as instance:
        yield instance


def navigator(instance: Instance, file: Path) -> None:
    (scenes := instance.root / "scenes.toml").write_text(SCENES)
    command = [*FAKE_AGENT, "--scenes", str(scenes)]
    profiles = {"scripted": {"kind": "claude", "command": command}}
    instance.configure(default_provider="scripted", profiles=profiles)
    instance.start("shop", {"bin/scaffold": 'seq 32 > "$1"; git add "$1"\n'})
    terminal = instance.terminal("view", "enter", "--view", "shop", **SIZE)

    def show(frame: str) -> None:
        instance.run("view", "focus", "--view", "shop", "--frame", frame)

    def push(title: str, brief: str, *flags: str) -> str:
        instance.run("frame", "wait", "--frame", "shop")
        show("shop")
        task = ("--frame", "shop", "--title", title, "--brief", brief, *flags)
        return instance.json("task", "push", *task)["id"]

    instance.wait_frame(push("Flaky test", "Find the flaky test"), state="closed")
    login = push("Login page", "Add a login page", "--worktree")
    terminal.wait_for("which of the two")
    instance.wait_frame(push("Rate limits", "Limit each address", "--worktree"), status="working")
    for project, prompt in (("blog", "Upgrade"), ("api", "Document")):
        instance.project(project, add=True)
        show(project)
        instance.run("frame", "start", "--frame", project)
        instance.wait_frame(project, status="ready")
        terminal.submit(prompt)
    terminal.wait_for("● Every endpoint")
    instance.project("notes", add=True)
    show(login)
    terminal.wait_for("which of the two")
    terminal.submit("No, that would tell strangers who has an account.")
    terminal.wait_for("+64")
    terminal.wait_for("◆ blog")
    time.sleep(1)  # the count of tokens comes last
    terminal.picture().save(file, optimize=True)


def recording(instance: Instance, file: Path) -> None:
    terminal = instance.terminal("demo", **SIZE)
    terminal.wait_for("Add a login page")
    terminal.wait_for("▌")
    shots, over = [], threading.Event()

    def film() -> None:
        last = None
        while not over.wait(0.15):
            if (text := terminal.text) != last:
                last = text
                shots.append((time.monotonic(), terminal.picture()))

    camera = threading.Thread(target=film, daemon=True)
    camera.start()
    demo.follow(terminal, time.sleep)
    over.set()
    camera.join()
    moments, pictures = zip(*shots, strict=True)
    lengths = [1000 * (b - a) for a, b in itertools.pairwise([*moments, time.monotonic()])]
    # One palette, in which even a colour that only a badge has is kept.
    width, height = pictures[0].size
    strip = Image.new("RGB", (width, height * len(pictures)))
    for number, picture in enumerate(pictures):
        strip.paste(picture, (0, height * number))
    palette = strip.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(file, save_all=True, append_images=rest, duration=lengths, loop=0)
    terminal.press("M-q")
    terminal.wait_exit()


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    for make, name in ((navigator, "navigator.png"), (recording, "demo.gif")):
        with _instance() as scratch:
            make(scratch, folder / name)
        print(folder / name)
