"""What every contestant is given, a scratch home with the fake agent, and how it is measured."""

import itertools
import os
import random
import shlex
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.rigs.instance import FAKE_AGENT, Instance
from tests.rigs.terminal import Terminal
from tests.rigs.waiting import PATIENCE, until

SIZE = {"columns": 140, "rows": 40}
FLOOD_LINES = 50_000
serial = itertools.count(1000).__next__
_chance = random.Random(0)


def rest() -> None:
    """Let the last action finish, for an uneven time so as not to fall in step with a poll."""
    time.sleep(0.12 + _chance.random() / 10)


def name(agent: int) -> str:
    return f"a{agent:03}"


class Stage:
    """Agents are numbered from 0, and each has a folder of its `name`. Times are in seconds."""

    terminal: Terminal
    shown = 0

    def __init__(self) -> None:
        self.instance = instance = Instance(Path(tempfile.mkdtemp(prefix="bench-")))
        self._trace = instance.root / "trace"
        trace, agent = shlex.quote(str(self._trace)), instance.root / "bin" / "claude"
        agent.parent.mkdir()
        agent.write_text(
            f'#!/bin/bash\necho "starting $EPOCHREALTIME" >> {trace}\n'
            f'exec {shlex.join(FAKE_AGENT)} --trace {trace} "$@"\n'
        )
        agent.chmod(0o755)
        instance.env["PATH"] = f"{agent.parent}{os.pathsep}{instance.env['PATH']}"
        instance.configure(default_provider="claude")

    def __enter__(self):
        return self

    def __exit__(self, *_) -> None:
        self.close()

    def close(self) -> None:
        self.instance.close()
        shutil.rmtree(self.instance.root, ignore_errors=True)

    def shows(self, agent: int) -> bool:
        text = self.terminal.text
        return f"in {name(agent)} ·" in text and "? for shortcuts" in text

    def forget_marks(self) -> None:
        self._trace.write_text("")

    def mark(self, event: str) -> float:
        """When an agent first noted `event`, since the marks were forgotten."""

        def noted():
            marks = (line.split() for line in self._trace.read_text().splitlines())
            return next((float(at) for each, at in marks if each == event), None)

        return until(noted, lambda: f"an agent to note {event}:\n{self.terminal.text}")

    def keystroke(self, keys: str, condition, timeout: float = PATIENCE) -> float:
        """From sending `keys` until `condition` holds."""
        rest()
        sent = []

        def send():
            sent.append(time.time())
            self.terminal.type(keys)

        return self.terminal.moment(condition, send, timeout) - sent[0]

    def submit(self, prompt: str) -> None:
        rest()
        self.terminal.submit(prompt)

    def held_question(self):
        """Start a turn, and give what makes it ask for permission."""
        gate = f"gate{serial()}"
        self.forget_marks()
        self.submit(f"hold {gate} then ask")
        return lambda: self.instance.release(gate)

    def opening(self, *arguments, texts, **options) -> float:
        """From starting a program in a new terminal until all of `texts` are there."""
        rest()
        options["timed"] = lambda terminal: all(text in terminal.text for text in texts)
        terminal = self.instance.terminal(*arguments, **SIZE, **options)
        seen = terminal.moment()
        terminal.close()
        return seen - terminal.started_at

    def running(self, *command, **options) -> float:
        began = time.perf_counter()
        # With a time limit, `subprocess` would poll for the exit.
        self.instance.execute(*command, timeout=None, **options)
        return time.perf_counter() - began

    def first_line(self, *command) -> float:
        began = time.perf_counter()
        with subprocess.Popen(command, env=self.instance.env, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            taken = time.perf_counter() - began
            process.terminate()
        return taken

    def echo(self) -> float:
        taken = self.keystroke("¤", lambda: "¤" in self.terminal.text)
        self.terminal.press("BSpace")
        self.terminal.wait_gone("¤")
        return taken

    def flood(self, lines: int = FLOOD_LINES) -> float:
        end = f"end {serial()}"
        rest()
        self.terminal.paste(f"flood {lines} then say {end}")
        return self.keystroke("\r", lambda: f"● {end}" in self.terminal.text)

    def overhead(self) -> list[psutil.Process]:
        """Everything but the agents."""
        return [p for p in self.instance.processes() if p.cmdline()[:3] != FAKE_AGENT]

    def memory(self, kind: str = "pss") -> float:
        """Summed, in bytes."""
        return sum(getattr(process.memory_full_info(), kind) for process in self.overhead())

    def idle_share(self, seconds: float) -> float:
        """The share of one core that is used while nobody does anything."""
        time.sleep(max(3, seconds))  # the last action's timers end, and ages begin to be redrawn
        processes = self.overhead()
        before = _cpu_seconds(processes)
        time.sleep(seconds)
        after = _cpu_seconds(processes)
        return sum(used - before.get(key, 0) for key, used in after.items()) / seconds


def _cpu_seconds(processes: list[psutil.Process]) -> dict[str, float]:
    """By thread, in the scheduler's nanoseconds: clock ticks are too coarse for an idle process."""
    used = {}
    for process in processes:
        with suppress(OSError, psutil.Error):
            times = process.cpu_times()
            used[f"children of {process.pid}"] = times.children_user + times.children_system
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                used[thread.name] = int((thread / "schedstat").read_text().split()[0]) / 1e9
    return used
