"""What travels to an agent, and the control turns that make it ask for it."""

from enum import StrEnum

from msgspec import Struct

CLAIM_TOOL, WAIT_TOOL = "transition_claim", "task_wait"  # those whose answers carry payloads
SENTENCE = "Call transition_claim() and follow the returned transition instructions."


class PayloadKind(StrEnum):
    BRIEF = "brief"
    HANDOFF = "handoff"
    PROMPT = "prompt"
    REPORT = "report"
    NOTE = "note"


class PayloadState(StrEnum):
    HELD = "held"  # its transition has not run yet
    WAITING = "waiting"
    CLAIMED = "claimed"
    WITHDRAWN = "withdrawn"


class Payload(Struct, frozen=True):
    id: str
    kind: PayloadKind
    frame: str  # who it is for
    sender: str | None
    text: str
    created_at: float
    note: str = ""  # a brief's purpose, or a handoff's next action
    transition: str | None = None
    occasion: str | None = None  # there is one payload for it: a turn's report, say
    state: PayloadState = PayloadState.HELD
    claimed_in: str | None = None  # the launch and turn that claimed it, or the call that waited
    claimed_at: float | None = None


class Way(StrEnum):
    """How the sentence reaches an agent."""

    LAUNCH = "launch"  # as its first prompt
    PASTE = "paste"
    WAKE = "wake"


class TurnState(StrEnum):
    PENDING = "pending"
    SUBMITTED = "submitted"
    STARTED = "started"  # the prompt hook has come
    UNCERTAIN = "uncertain"
    DONE = "done"


class ControlTurn(Struct, frozen=True):
    id: str
    payload: str
    frame: str
    state: TurnState = TurnState.PENDING
    way: Way | None = None
    launch: str | None = None
    submitted_at: float | None = None

    @property
    def under_way(self) -> bool:
        return self.state in (TurnState.SUBMITTED, TurnState.STARTED)
