"""What an agent is doing, folded from its hooks and its own status.

A turn ends only when the provider's own status says idle. A hook says how it ended.
"""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from switchboard.model.payloads import CLAIM_TOOL, WAIT_TOOL

# How long a status may lag behind a hook before an old "idle" is believed again.
STATUS_LAG = 2.0
_CALLS_KEPT = 32


class Pulse(StrEnum):
    """The provider's own word on itself."""

    STARTING = "starting"
    DIALOG = "dialog"  # stopped at a question before it has started
    IDLE = "idle"
    BUSY = "busy"
    WAITING = "waiting"
    UNKNOWN = "unknown"


class TurnOutcome(StrEnum):
    COMPLETED = "completed"
    INTERRUPTED = "interrupted"
    FAILED = "failed"


class Command(Struct, frozen=True):
    """Something that an agent has left running."""

    id: str
    text: str
    pid: int | None = None


class EventKind(StrEnum):
    SESSION = "session"
    PROMPT = "prompt"
    TOOL = "tool"
    TOOL_DONE = "tool_done"
    QUESTION = "question"
    ENDING = "ending"
    SUB_AGENT = "sub_agent"


class Event(Struct, frozen=True):
    """One hook, in words common to all providers."""

    kind: EventKind
    at: float
    session: str
    transcript: str | None = None
    turn: str = ""
    text: str = ""
    pid: int | None = None  # the process that ran the hook
    call: str = ""  # a tool call's id
    own_tool: bool = False  # the call is to one of Switchboard's tools
    command: bool = False  # the call runs a shell command
    resumed: bool = False  # the session has had turns before
    outcome: TurnOutcome | None = None
    background: tuple[Command, ...] | None = None


class Reading(Struct, frozen=True):
    """One look at the provider's own status."""

    pulse: Pulse
    since: float = 0.0
    detail: str = ""
    background: tuple[Command, ...] = ()
    job: int | None = None  # a process whose end changes this reading


class Activity(Struct, frozen=True, omit_defaults=True):
    pulse: Pulse = Pulse.STARTING
    pulse_since: float = 0.0
    detail: str = ""
    pid: int | None = None  # the agent itself, which a wrapper script may have started
    turn: str = ""
    running: bool = False
    ending: TurnOutcome | None = None  # what a hook said, until the status agrees
    outcome: TurnOutcome | None = None
    ended_turns: int = 0
    heard_at: float = 0.0
    prompted_at: float = 0.0
    doing: str = ""
    question: str = ""
    answer: str = ""  # the start of the last one
    calls: tuple[str, ...] = ()  # the main conversation's recent calls to our tools
    unfinished: tuple[Command, ...] = ()  # commands whose end no hook has reported
    background: tuple[Command, ...] = ()
    claiming: bool = False  # it has called for a claim, and no hook has said that it got one
    waits: tuple[str, ...] = ()  # likewise, this turn's calls that wait for reports
    had_sub_agents: bool = False
    job: int | None = None  # in a shell, the process group that has the terminal

    @property
    def idle(self) -> bool:
        return self.pulse is Pulse.IDLE and not self.running


def after_event(now: Activity, event: Event, unexplained: TurnOutcome) -> Activity:
    """`unexplained` is how this provider's turns end when no hook says."""
    if event.kind is EventKind.SESSION:
        return replace(now, pid=event.pid)
    if event.kind is EventKind.SUB_AGENT:
        return replace(now, had_sub_agents=True, question=event.text or now.question)
    if event.kind is EventKind.TOOL_DONE:  # it can come after its turn, so it opens none
        unfinished = tuple(command for command in now.unfinished if command.id != event.call)
        claiming = now.claiming and not (event.own_tool and event.text == CLAIM_TOOL)
        waits = tuple(call for call in now.waits if call != event.call)
        return replace(now, unfinished=unfinished, question="", claiming=claiming, waits=waits)
    if now.running and event.turn != now.turn:
        now = _ended(now, unexplained)
    if not now.running and event.kind is EventKind.ENDING and event.turn == now.turn:
        repeated = event.outcome is now.outcome
        if repeated or now.outcome is TurnOutcome.COMPLETED:
            return now
    if event.turn != now.turn:
        now = replace(now, claiming=False, waits=())
    now = replace(now, running=True, turn=event.turn, heard_at=event.at, ending=event.outcome)
    match event.kind:
        case EventKind.PROMPT:
            return replace(now, prompted_at=event.at, doing=event.text, question="")
        case EventKind.QUESTION:
            return replace(now, question=event.text)
        case EventKind.TOOL if event.own_tool:
            return now if event.call in now.calls else _calling(now, event)
        case EventKind.TOOL if event.command:
            unfinished = (*now.unfinished, Command(event.call, event.text))[-_CALLS_KEPT:]
            return replace(now, doing=event.text, unfinished=unfinished)
        case EventKind.TOOL:
            return replace(now, doing=event.text)
    if event.background is not None:
        now = replace(now, background=event.background, unfinished=())
    return replace(now, answer=event.text[:400])


def _calling(now: Activity, event: Event) -> Activity:
    return replace(
        now,
        doing=event.text,
        calls=(*now.calls, event.call)[-_CALLS_KEPT:],
        claiming=now.claiming or event.text == CLAIM_TOOL,
        waits=(*now.waits, event.call) if event.text == WAIT_TOOL else now.waits,
    )


def after_reading(
    now: Activity, reading: Reading, unexplained: TurnOutcome, clock: float
) -> Activity:
    now = replace(
        now,
        pulse=reading.pulse,
        pulse_since=reading.since,
        detail=reading.detail,
        job=reading.job,
        background=reading.background,
    )
    if reading.pulse is Pulse.IDLE and not now.running:
        now = replace(now, unfinished=())  # the reading has said which of them still run
    if not now.running or reading.pulse is not Pulse.IDLE:
        return now
    fresh = reading.since > now.heard_at or abs(clock - now.heard_at) >= STATUS_LAG
    return _ended(now, unexplained) if now.ending or fresh else now


def _ended(now: Activity, unexplained: TurnOutcome) -> Activity:
    return replace(
        now,
        running=False,
        ending=None,
        outcome=now.ending or unexplained,
        ended_turns=now.ended_turns + 1,
        answer=now.answer if now.ending else "",
        doing="",
        question="",
    )
