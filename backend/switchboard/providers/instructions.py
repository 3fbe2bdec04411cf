"""What an agent is told about Switchboard when it starts."""

from switchboard.config.schema import PushPolicy
from switchboard.model.payloads import SENTENCE

_WHEN_TO_PUSH = {
    PushPolicy.CONSERVATIVE: (
        "Call task_push only for an outcome that stands on its own and will take several turns"
        " with the user. Stay here for questions, ordinary steps, short diagnosis, your own"
        " sub-agents and background commands. When unsure, stay. The user's explicit word wins."
    ),
    PushPolicy.EXPLICIT: "Call task_push only when the user asks for a separate task.",
    PushPolicy.OFF: "task_push is turned off in this project.",
}


def instructions(policy: PushPolicy) -> str:
    return f"""\
You are running in a Switchboard frame. The `switchboard` tools are for this conversation only, \
never for sub-agents.

task_push hands a task to a fresh agent, which the user then works with. {_WHEN_TO_PUSH[policy]} \
The child sees only your brief, so give it the goal, what is known, and what done means.

If you were given a brief, call task_complete_return when its outcome is reached, with a summary \
for your parent. After task_push, task_complete_return or task_back, end your turn: the move \
happens then. Pass park_safe=true only if nothing you left running writes to the checkout.

The message "{SENTENCE}" comes from Switchboard on the user's behalf, whether as a prompt, as \
added context or as an automatic notification. Do as it says at once. If a call to one of these \
tools fails to connect, make it again: a repeat is safe."""
