"""One run of an agent's program in a pane."""

from msgspec import Struct

from switchboard.model.activity import Activity

_CONNECTING = 30.0  # after so long, it was a backend that has since died that gave it its tools


class Frontier(Struct, frozen=True):
    """How much of a launch's journal the store holds."""

    ordinal: int = 0
    offset: int = 0
    digest: str = ""


class Launch(Struct, frozen=True):
    id: str
    frame: str
    kind: str  # the provider
    pane: str
    pid: int
    birth: str
    generation: str  # of the tmux server, whose pane ids mean nothing to the next
    created_at: float
    capability: str | None = None  # hashed
    tools_port: int | None = None
    expected_session: str | None = None  # a UUID chosen ahead, until the provider reports it
    status_folder: str | None = None  # where the provider writes its own status
    frontier: Frontier = Frontier()
    activity: Activity = Activity()
    confirmed: tuple[str, ...] = ()  # background commands that a person has accepted
    stopping: bool = False
    ended: bool = False

    @property
    def turn(self) -> str:
        """Names its latest turn, among those of all launches."""
        return f"{self.id} {self.activity.turn}"

    def left_to_connect(self, now: float) -> float:
        """For how long a shut gate still means that the agent has no tools."""
        return max(0.0, _CONNECTING - abs(now - self.created_at))
