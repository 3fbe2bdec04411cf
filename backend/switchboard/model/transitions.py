"""Moves between frames, and the table of their states."""

from enum import StrEnum

from msgspec import Struct


class TransitionKind(StrEnum):
    PUSH = "push"
    RETURN = "return"
    BACK = "back"


class TransitionState(StrEnum):
    PREPARED = "prepared"
    EXECUTING = "executing"
    PRESENTED = "presented"
    AWAITING_CLAIM = "awaiting_claim"
    SETTLING = "settling"
    COMPLETED = "completed"
    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"
    FAILED = "failed"


class Step(StrEnum):
    EXECUTE = "execute"
    PRESENT = "present"
    OFFER = "offer"
    RETRACT = "retract"
    CLAIM = "claim"
    SETTLE = "settle"
    CANCEL = "cancel"
    SUPERSEDE = "supersede"
    FAIL = "fail"


class Hold(StrEnum):
    """Why a prepared transition waits for a person."""

    INTERRUPTED = "interrupted"
    REVIEW = "review"


_S = TransitionState
NEXT: dict[tuple[TransitionState, Step], TransitionState] = {
    (_S.PREPARED, Step.EXECUTE): _S.EXECUTING,
    (_S.PREPARED, Step.CANCEL): _S.CANCELLED,
    (_S.PREPARED, Step.SUPERSEDE): _S.SUPERSEDED,
    (_S.EXECUTING, Step.PRESENT): _S.PRESENTED,
    (_S.PRESENTED, Step.OFFER): _S.AWAITING_CLAIM,
    (_S.PRESENTED, Step.SETTLE): _S.COMPLETED,
    (_S.PRESENTED, Step.SUPERSEDE): _S.SUPERSEDED,
    (_S.AWAITING_CLAIM, Step.RETRACT): _S.PRESENTED,
    (_S.AWAITING_CLAIM, Step.CLAIM): _S.SETTLING,
    (_S.AWAITING_CLAIM, Step.SUPERSEDE): _S.SUPERSEDED,
    (_S.SETTLING, Step.SETTLE): _S.COMPLETED,
    (_S.SETTLING, Step.FAIL): _S.FAILED,
    (_S.SETTLING, Step.SUPERSEDE): _S.SUPERSEDED,
}
OPEN = frozenset(state for state, _ in NEXT)


class Transition(Struct, frozen=True):
    id: str
    kind: TransitionKind
    source: str
    target: str
    view: str | None
    created_at: float
    state: TransitionState = TransitionState.PREPARED
    hold: Hold | None = None
    at_once: bool = False  # a person asked for it on an idle frame
    released: bool = False  # a person has told it to go on
    confirmed: bool = False  # even if another frame is writing
