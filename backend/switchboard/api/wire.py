"""What the backend answers with. These are the JSON values that `swbctl --json` prints."""

from msgspec import Struct

from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import (
    Badge,
    Changes,
    ChildResult,
    Container,
    FrameKind,
    FrameOutcome,
    FrameState,
    Health,
    Usage,
)
from switchboard.model.payloads import PayloadKind
from switchboard.model.recoveries import RecoveryKind
from switchboard.model.transitions import TransitionKind, TransitionState
from switchboard.model.views import Mode


class Info(Struct, frozen=True, kw_only=True):
    pass


class ProjectInfo(Info, frozen=True, kw_only=True):
    id: str
    name: str
    path: str
    provider: str
    host: str
    status: Badge  # the most urgent of its frames'


class ViewInfo(Info, frozen=True, kw_only=True):
    id: str
    name: str
    host: str
    mode: Mode
    frame: str | None
    status: Badge  # the most urgent of the frames that it owns
    revision: int
    clients: int
    shell: bool = False  # it shows the plain shell of its frame's checkout
    degraded: str | None = None


class TransitionInfo(Info, frozen=True, kw_only=True):
    kind: TransitionKind
    state: TransitionState
    source: str
    target: str
    held: bool  # it waits for `task continue` or `task cancel`


class FrameInfo(Info, frozen=True, kw_only=True):
    id: str
    name: str
    project: str
    title: str
    kind: FrameKind
    parent: str | None
    state: FrameState
    outcome: FrameOutcome | None
    status: Badge
    provider: str
    session: str | None
    pid: int | None
    checkout: str
    view: str | None
    unread: bool
    archived: bool
    suspended: bool
    health: Health
    host: str
    depth: int
    since: float  # when it got this status
    line: str  # what it is doing, asking or last said
    notice: str  # what a move or a delivery is waiting for, in plain words
    attention: bool  # it needs input, or has news that nobody has seen
    foreground: bool
    fenced: bool  # another frame may be writing to its checkout
    transition: TransitionInfo | None  # the one that it has prepared
    queued: int  # payloads that wait for it
    result: ChildResult | None  # of the child that last came back
    changes: Changes | None
    worktree: bool  # it owns a managed worktree
    background: bool
    read_only: bool
    cut_off: bool  # `frame resume --all` would bring it back
    usage: Usage | None
    container: Container | None
    created_at: float
    closed_at: float | None


class FrameDetail(FrameInfo, frozen=True, kw_only=True):
    brief: str | None = None
    summary: str | None = None
    next_action: str | None = None
    earlier_sessions: tuple[str, ...] = ()
    warning: str | None = None  # about the change that was just made


class RecoveryInfo(Info, frozen=True, kw_only=True):
    id: str
    kind: RecoveryKind
    frame: str | None
    view: str | None
    message: str
    remedy: str
    host: str
    cause: str


class HostInfo(Info, frozen=True, kw_only=True):
    name: str
    target: str
    online: bool
    problem: str | None = None
    remedy: str | None = None


class Status(Info, frozen=True, kw_only=True):
    host: str
    views: list[ViewInfo]
    projects: list[ProjectInfo]
    frames: list[FrameInfo]  # those not closed, in sidebar order
    recoveries: list[RecoveryInfo]
    hosts: list[HostInfo] = []  # other hosts, whose entries follow this one's in each list
    config_error: str | None = None


class Attachment(Info, frozen=True, kw_only=True):
    view: ViewInfo
    # What the caller should become, with TMUX unset. None if it is inside a view already.
    command: list[str] | None


class KeyInfo(Info, frozen=True, kw_only=True):
    action: str
    key: str  # as people write it: Alt+j
    prefixed: str  # Ctrl+b j
    description: str


class ResultInfo(Info, frozen=True, kw_only=True):
    answer: str | None
    screen: str | None
    summary: str | None
    next_action: str | None
    frame: str
    title: str


class WaitInfo(Info, frozen=True, kw_only=True):
    status: Badge
    outcome: TurnOutcome | None
    answer: str | None
    reason: str | None = None  # why it came back with work still to do


class ClaimInfo(Info, frozen=True, kw_only=True):
    kind: PayloadKind | None  # None if nothing waits
    sender: str | None = None
    text: str = ""
    note: str = ""  # a brief's purpose, or a handoff's next action
    instructions: str
    repeated: bool = False


class PromptInfo(Info, frozen=True, kw_only=True):
    id: str
    frame: str
    text: str
    created_at: float
    reason: str  # why it has not been delivered


class BackendInfo(Info, frozen=True, kw_only=True):
    running: bool
    pid: int | None
    version: str
    store: str
    tmux_socket: str


class Findings(Info, frozen=True, kw_only=True):
    problems: list[str]
