"""A tour of the agent tools, each timed by the agent that calls it."""

from collections.abc import Iterator

from switchboard.api.requests.tasks import PromptSend
from tests.benchmark.commands import HOME
from tests.benchmark.large import COMMON_WORD
from tests.benchmark.stage import Stage, serial


def tour(stage: Stage) -> Iterator[tuple[str, float]]:
    instance = stage.instance
    child, helper = (f"t{serial()}" for _ in range(2))

    def timed(frame: str, steps: str, *tools: str) -> Iterator[tuple[str, float]]:
        instance.wait_frame(frame, status="ready", queued=0)
        stage.forget_marks()
        instance.api.call(PromptSend(frame=frame, text=f"[[{steps}]]"))
        for tool in tools:
            yield f"Tool `{tool}`", stage.mark(f"called:{tool}") - stage.mark(f"calling:{tool}")

    reads = "transition_status", "switchboard_current"
    steps = [
        *(f"call {tool}" for tool in reads),
        f"call switchboard_history query={COMMON_WORD}",
        "call switchboard_mode mode=navigator",
        f"push Cancelled then call transition_cancel then push {child}",
    ]
    others = "switchboard_history", "switchboard_mode", "task_push", "transition_cancel"
    yield from timed(HOME, " then ".join(steps), "transition_claim", *reads, *others)
    yield from timed(f"{HOME}/{child}", "back", "task_back")
    instance.wait_status(lambda s: any(f["name"] == HOME and f["foreground"] for f in s["frames"]))
    instance.run("view", "focus", "--view", HOME, "--frame", f"{HOME}/{child}")
    yield from timed(f"{HOME}/{child}", "complete", "task_complete_return")
    instance.wait_status(lambda s: not any(f["title"] == child for f in s["frames"]))
    steps = f"push {helper} '[[report Done]]' background=true then slow 1 then call task_wait"
    yield from timed(HOME, steps, "task_report", "task_wait")
    instance.wait_frame(HOME, status="ready", queued=0)
    instance.run("task", "close", "--frame", f"{HOME}/{helper}", "--confirm")
