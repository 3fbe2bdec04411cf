"""Projects, and the frames that hang below them."""

from enum import StrEnum

from msgspec import Struct


class Project(Struct, frozen=True):
    id: str  # its name: unique, and never changed
    path: str
    provider: str | None
    created_at: float


class FrameKind(StrEnum):
    WORKSPACE = "workspace"
    TASK = "task"


class FrameState(StrEnum):
    OPEN = "open"
    CLOSING = "closing"
    CLOSED = "closed"


class FrameOutcome(StrEnum):
    COMPLETED = "completed"
    DISMISSED = "dismissed"


class Badge(StrEnum):
    """A frame's status, the most urgent first."""

    NEEDS_INPUT = "needs-input"
    WORKING = "working"
    READY = "ready"
    STALE = "stale"
    STOPPED = "stopped"
    OFFLINE = "offline"


class Recipe(Struct, frozen=True):
    """All that is stored of how an agent was run, so that a resume finds its conversation."""

    kind: str
    command: tuple[str, ...]
    folders: dict[str, str | None]  # the provider's config-folder variables; None is unset


class Session(Struct, frozen=True):
    """A provider's own conversation."""

    uuid: str
    transcript: str | None = None
    used: bool = False  # it has had a turn, so it can be resumed


class ChildResult(Struct, frozen=True):
    """Points from a parent to the child that last came back."""

    frame: str
    title: str
    unread: bool


class Health(StrEnum):
    OK = "ok"
    RECOVERABLE = "recoverable"
    LOST = "lost"


class Usage(Struct, frozen=True):
    """What a conversation has cost, as its provider records it."""

    tokens: int
    context: int | None = None  # tokens in the context now
    window: int | None = None  # tokens that the context holds


class Changes(Struct, frozen=True):
    """Where a checkout stands in git."""

    branch: str | None
    added: int = 0
    removed: int = 0


class Mount(Struct, frozen=True):
    source: str
    target: str
    read_only: bool = False


class Container(Struct, frozen=True):
    """What a frame's container is given."""

    cpus: float | None = None
    memory: str | None = None
    mounts: tuple[Mount, ...] = ()


class Frame(Struct, frozen=True):
    id: str
    project: str
    name: str
    title: str
    checkout: str
    created_at: float
    parent: str | None = None
    depth: int = 0
    state: FrameState = FrameState.OPEN
    outcome: FrameOutcome | None = None
    closed_at: float | None = None
    profile: str | None = None
    recipe: Recipe | None = None
    session: Session | None = None
    view: str | None = None
    focused_at: float = 0.0
    shares_checkout: bool = False  # a standing confirmation to write beside the foreground
    news: int = 0  # how often something happened here that a person should see
    read: int = 0  # how much of that they have seen
    child_result: ChildResult | None = None
    last_words: str | None = None  # why the agent is not running, if it ended by itself
    cut_off: bool = False  # its agent was running when the tmux server was lost
    archived: bool = False
    background: bool = False  # it works for its parent, out of sight
    read_only: bool = False
    fork_of: Session | None = None  # what its first launch copies
    usage: Usage | None = None
    branch: str | None = None  # of the managed worktree that it owns
    container: Container | None = None
    suspended: bool = False
    stopped_children: tuple[str, ...] = ()  # names that its next note will carry
    health: Health = Health.OK

    @property
    def kind(self) -> FrameKind:
        return FrameKind.TASK if self.parent else FrameKind.WORKSPACE

    @property
    def unread(self) -> bool:
        return self.news > self.read


class WorkContext(Struct, frozen=True):
    """A checkout, and the one frame entitled to write to it."""

    id: str  # the checkout's path
    foreground: str | None
    generation: int


class Result(Struct, frozen=True):
    """What a frame last said and showed."""

    id: str  # the frame's
    answer: str | None = None
    screen: str | None = None
