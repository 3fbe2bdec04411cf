"""`swbctl demo`: the real backend and view, in an instance that is thrown away afterwards."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import tomlkit

from switchboard.api.client import Client
from switchboard.api.connection import Connection
from switchboard.api.requests.backend import BackendStop
from switchboard.api.requests.frames import FrameStart
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import PromptSend
from switchboard.api.requests.views import ViewAttach, ViewEnter, ViewFocus
from switchboard.errors import BadInput, Blocked

AGENT = [sys.executable, "-P", "-m", "switchboard_app.demo.agent"]
_SCENES = Path(__file__).with_name("scenes.toml")
_IN_A_VIEW = "SWB_FRAME", "SWB_SHELL"
_ENDINGS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)


def run() -> int:
    if not (os.isatty(0) and os.isatty(1)):
        raise BadInput("no_terminal", "The demo needs a terminal.", "Run `swbctl demo` in one.")
    if os.environ.get("TERM_PROGRAM") == "tmux" and any(map(os.environ.get, _IN_A_VIEW)):
        raise Blocked(
            "inside_view",
            "The view that you are in would take the demo's keys.",
            "Run `swbctl demo` in another terminal, or detach first.",
        )
    for ending in _ENDINGS:
        signal.signal(ending, _leave)
    print("Setting up a throwaway instance...")
    with tempfile.TemporaryDirectory(prefix="swb-demo-") as scratch:
        os.environ.update(SWITCHBOARD_HOME=scratch, CLAUDE_CONFIG_DIR=f"{scratch}/agent")
        os.environ.pop("TMUX", None)
        client = Client()
        try:
            # tmux draws through its input. Its output would say that the agents keep running.
            status = subprocess.call(_furnish(client, Path(scratch)), stdout=subprocess.DEVNULL)
        finally:
            _dismantle(client)
    print(
        "The demo has ended and left nothing behind.\nNext: `swbctl start` in a project of yours."
    )
    return status


def _furnish(client: Client, scratch: Path) -> list[str]:
    """Two projects in one view. Gives the command that attaches to it."""
    profile = {"kind": "claude", "command": [*AGENT, "--scenes", str(_SCENES)]}
    config = {"default_provider": "scripted", "profiles": {"scripted": profile}}
    Path(client.paths.config).write_text(tomlkit.dumps(config), encoding="utf-8")
    for name in ("shop", "blog"):
        (scratch / name).mkdir()
        client.call(ProjectAdd(path=str(scratch / name), name=name))
    view = client.call(ViewEnter(project="shop", start=True)).id
    client.call(ViewFocus(view=view, frame="blog"))
    client.call(FrameStart(frame="blog"))
    client.call(ViewFocus(view=view, frame="shop"))
    client.call(PromptSend(frame="blog", text="Fix the typos in post.md"))
    command = client.call(ViewAttach(target=ViewEnter(view=view))).command
    assert command  # nothing can be inside a view that was only just made
    return command


def _dismantle(client: Client) -> None:
    for ending in _ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    if os.path.exists(client.paths.store):
        connection = Connection(client.paths, BackendStop(all=True).line({}))
        connection.reply()
        connection.wait_closed()  # until then it may write in the folder
    # A long path is reached through a short link.
    if (sockets := Path(client.paths.socket("api")).parent).is_symlink():
        sockets.unlink()


def _leave(ending: int, _: object) -> None:
    sys.exit(128 + ending)
