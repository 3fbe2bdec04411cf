"""Views, and the terminals attached to them."""

from enum import StrEnum

from msgspec import Struct


class Mode(StrEnum):
    NAVIGATOR = "navigator"
    DIRECT = "direct"


class View(Struct, frozen=True):
    id: str
    name: str
    mode: Mode
    frame: str | None
    created_at: float
    revision: int = 1
    previous_frame: str | None = None
    shell: bool = False  # it shows the plain shell of the frame's checkout, not the agent


class Client(Struct, frozen=True):
    """A terminal attached to a view."""

    name: str  # its tty
    pid: int
    view: str
    active_at: int  # the second of its last key
    read_only: bool
    own_cursor: bool  # tmux's active-pane flag


class Size(Struct, frozen=True, array_like=True):
    columns: int
    rows: int


class Capture(Struct, frozen=True):
    """What a pane shows."""

    rows: list[str]  # with their SGR sequences
    cursor_x: int
    cursor_y: int
    cursor_visible: bool
    title: str


class Screen(StrEnum):
    """What the navigator can show in a popup."""

    TREE = "tree"
    SEARCH = "search"
    RESULT = "result"
    HELP = "help"
    DETAIL = "detail"
    HISTORY = "history"
    LOG = "log"
    DIFF = "diff"
    COMPOSER = "composer"
    TASK = "task"
    RESUME = "resume"
    ADOPT = "adopt"
    CHECKOUTS = "checkouts"
