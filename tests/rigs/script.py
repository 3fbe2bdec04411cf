"""What a scripted model is asked, and what it answers, whichever provider asks."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from switchboard_app.demo.steps import SENTENCE, Call, Fail, Pause, Plan, Say, Shell, Trick

__all__ = ["SENTENCE", "Answer", "Ask", "Call", "Fail", "Obedient", "Say", "Script", "Shell"]


@dataclass(frozen=True)
class Ask:
    """One model request from an agent's main conversation."""

    conversation: str  # the provider's own session or thread id
    prompts: list[str]  # every prompt the user submitted, oldest first
    tools: list[str]  # tool names on offer, without any server prefix
    answered: str | None  # the tool whose result this request carries, if any
    result: str  # that tool's result as text, else ""
    context: str = ""  # what a prompt hook added to the latest prompt


Answer = Say | Call | Shell | Fail
Script = Callable[[Ask], Answer]


class Obedient:
    """The script that does what each prompt says, in the language of `demo.steps`."""

    def __init__(self, home: Path) -> None:
        self.closed = threading.Event()
        self._home = home
        self._plans: dict[str, Plan] = {}

    def __call__(self, ask: Ask) -> Answer:
        if ask.answered is None:
            self._plans[ask.conversation] = Plan("".join(ask.prompts[-1:]), ask.context)
        elif ask.answered == "notification":
            self._plans[ask.conversation] = Plan("", ask.result)
        else:
            self._plans[ask.conversation].learn(ask.answered, ask.result)
        plan = self._plans[ask.conversation]
        while isinstance(step := plan.next(), Pause):
            self._pause(step)
        assert not isinstance(step, Trick), f"only the fake agent can `{step.name}`"
        return step

    def _pause(self, pause: Pause) -> None:
        end = time.monotonic() + pause.seconds
        while time.monotonic() < end and not self.closed.wait(0.01):
            if pause.gate and (self._home / pause.gate).exists():
                return
