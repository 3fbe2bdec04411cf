"""Many agents at work while the backend, sidebars and agents are killed at random.

`SOAK_SECONDS=1200 SOAK_AGENTS=50 pytest tests/crash/test_soak.py -s --timeout 0` is a long run.
"""

import os
import random
import time
from collections import Counter
from contextlib import suppress

import psutil

from switchboard.api.requests import backend, frames, tasks, views
from switchboard.errors import SwitchboardError
from tests.rigs.crashing import eventually

SECONDS = float(os.environ.get("SOAK_SECONDS", "12"))
AGENTS = int(os.environ.get("SOAK_AGENTS", "4"))
ROUND_TRIP = "[[push Task '[[slow 0.2 then complete Done]]']]"


def test_it_ends_sound_with_flat_memory_and_no_descriptor_leaked(instance, desk):
    chance, tally = random.Random(1), Counter()
    projects = [f"p{number}" for number in range(AGENTS)]
    desk.open("p0")
    for name in projects[1:]:
        instance.project(name, add=True)
        desk.show(name, "p0")
        desk.do(frames.FrameStart(name))
    instance.terminal("p0")

    def process(word: str) -> psutil.Process:
        pids = [each.pid for each in instance.running(word)]
        return psutil.Process(chance.choice(pids or [2**22]))

    def act(killing: list[str]) -> None:
        status = desk.do(backend.GetStatus())
        frame = chance.choice(status.frames)
        if killing and chance.random() < 0.02:
            process(word := chance.choice(killing)).kill()
            tally[f"killed {word}"] += 1
        elif frame.status == "stopped":
            desk.do(frames.FrameStart(frame.id))
        elif frame.parent and frame.status != "working" and not frame.transition:
            desk.do(tasks.TaskClose(frame.id, confirm=True, recursive=True))
        elif frame.status == "needs-input" or frame.queued:
            desk.do(tasks.TaskContinue(frame.id, confirm=True))
        elif chance.random() < 0.3:
            desk.do(views.ViewFocus("p0", frame.id, confirm=True))
        elif not frame.parent:
            desk.do(tasks.PromptSend(chance.choice([ROUND_TRIP, "hello", "hello"]), frame.id))
            tally["prompts"] += 1

    def work(seconds: float, killing: list[str]) -> tuple[int, int]:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            try:
                with suppress(psutil.Error, ConnectionError):
                    act(killing)
            except SwitchboardError as error:
                assert error.code != "internal_error"
            time.sleep(0.2)  # the pace of the load, not a wait
        ours = psutil.Process(eventually(lambda: desk.do(backend.BackendStatus()).pid, "it"))
        return ours.memory_info().rss >> 20, ours.num_fds()

    # The backend is spared in the second half, so that a leak in it would show.
    others = ["swbctl.navigator", "--mcp-config"]
    work(SECONDS / 2, [*others, "switchboard_app.backend"])
    eventually(lambda: desk.do(frames.FrameNew("p0", here=True)), "an agent, to load the tools")
    samples = [work(SECONDS / 10, others) for _ in range(5)]

    tally["tasks"] = len(desk.names()) - AGENTS
    print(dict(tally), "megabytes and descriptors:", samples)
    desk.check()
    assert tally["prompts"]
    assert samples[-1][0] <= samples[1][0] * 1.15
    assert samples[-1][1] <= 60 + 8 * AGENTS
