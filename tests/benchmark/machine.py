"""The commands that need more of the machine: another host, a keyring, a desktop."""

import time
from contextlib import closing
from unittest.mock import patch

from tests.benchmark.commands import HOME, Times, timed
from tests.benchmark.stage import Stage, serial
from tests.rigs.desktop import Sway
from tests.rigs.instance import BIN
from tests.rigs.sshd import Sshd


def tour(stage: Stage) -> Times:
    for part in (_hosts, _desktop, _doctor):
        with patch.dict(stage.instance.env):
            yield from part(stage)
    yield "`demo`, to its first screen", stage.opening("demo", texts=["Add a login page"])


def _hosts(stage: Stage) -> Times:
    host = f"h{serial()}"
    with Stage() as other, closing(Sshd(other.instance)) as sshd:
        other.instance.run("status")
        sshd.introduce(stage.instance, host)
        yield from timed(stage, f"host add {host} {host}\nhost connect {host}\nhost remove {host}")


def _desktop(stage: Stage) -> Times:
    with closing(Sway(stage.instance)) as sway:
        sway.start_keyring()
        yield from timed(stage, "profile set-secret gemini KEY", input="dummy")
        began = time.perf_counter()
        sway.start_tray()
        sway.wait_entry(HOME)
        yield "`tray`, to its menu", time.perf_counter() - began


def _doctor(stage: Stage) -> Times:
    """It starts every agent that it finds, so it is shown only the scripted one."""
    instance = stage.instance
    instance.configure(profiles={"gemini": None})
    instance.only_on_path("claude", "tmux", "git", "sh", "cat", "sleep")
    yield "`doctor`, with one agent", stage.running(BIN / "swbctl", "doctor", "--json")
