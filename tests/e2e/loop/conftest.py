"""A person at a real terminal, with real agents."""

import pytest

from switchboard.api.requests.frames import FrameWait
from tests.rigs.desk import Desk
from tests.rigs.script import SENTENCE


class Person(Desk):
    def __init__(self, instance, agents, provider: str) -> None:
        super().__init__(instance)
        self.agents, self.provider = agents, provider
        agents.use(provider)
        self.terminal = instance.terminal("start", cwd=instance.project(), columns=150, rows=45)
        self.wait("shop", status="ready")

    def ask(self, frame: str, prompt: str, shows: str) -> None:
        self.terminal.submit(prompt)
        self.arrive(frame, shows)

    def arrive(self, frame: str, shows: str) -> None:
        """Wait until the agent of `frame` has said `shows` on the screen, and is idle."""
        self.terminal.wait(lambda: self.agent_says(shows), f"the answer {shows!r}")
        self.do(FrameWait(frame))
        assert self.shown() == frame

    def agent_says(self, answer: str) -> bool:
        beside_the_sidebar = (line.partition("│")[2].strip() for line in self.terminal.lines)
        return any(line[2:] == answer for line in beside_the_sidebar)

    def received(self, frame: str) -> list[str]:
        """What began each of the frame's turns, as its model saw it."""
        found = self.frame(frame)
        sessions = [*found["earlier_sessions"], found["session"]]
        asks = (ask for ask in self.agents.asks if ask.conversation in sessions)
        return [
            ask.prompts[-1] if ask.answered is None else SENTENCE
            for ask in asks
            if ask.answered is None or (ask.answered == "notification" and SENTENCE in ask.result)
        ]

    def claims(self, frame: str) -> list[str]:
        return self.agents.results("transition_claim", self.frame(frame)["session"])


@pytest.fixture
def sit_down(instance, agents):
    return lambda provider: Person(instance, agents, provider)


@pytest.fixture(params=["claude", "codex"])
def person(request, sit_down) -> Person:
    return sit_down(request.param)
