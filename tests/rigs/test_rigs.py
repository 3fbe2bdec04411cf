"""The rigs themselves, against the installed agent programs and with no Switchboard."""

import pytest

from tests.rigs.instance import FAKE_AGENT
from tests.rigs.script import SENTENCE

PROGRAMS = {
    "fake": (FAKE_AGENT, "for shortcuts", "Do you want to proceed?"),
    "claude": (["claude"], "for shortcuts", "Do you want to proceed?"),
    "codex": (["codex", "--no-daemon"], "scripted default", "Would you like to run"),
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_an_agent_does_what_its_prompt_says(instance, agents, program):
    (program, *arguments), ready, question = PROGRAMS[program]
    terminal = instance.terminal(*arguments, program=program, cwd=instance.project())
    terminal.wait_for(ready)

    terminal.submit("hold then run 'echo $((6 * 7))'")
    instance.release()
    terminal.wait_for("Got: 42")
    terminal.submit("ask 'echo $((7 * 7))'")
    terminal.answer(question)
    terminal.wait_for("Got: 49")
    terminal.submit("background sleep 600 then say left 'it running'")
    terminal.wait_for("left it running")
    terminal.submit(SENTENCE)
    terminal.wait_for("Claimed:")
