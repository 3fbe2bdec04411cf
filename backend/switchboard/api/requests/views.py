"""Requests about views."""

from switchboard.api.requests import Request
from switchboard.api.wire import Attachment, KeyInfo, ViewInfo
from switchboard.config.keys import Action
from switchboard.model.views import Mode, Screen


class ViewEnter(Request[ViewInfo], frozen=True):
    """With no target, the project of the caller's folder. From a navigator, a project that has no
    view joins the navigator's, and the user's terminal goes there."""

    project: str | None = None
    view: str | None = None
    frame: str | None = None
    recovery: str | None = None
    mode: Mode | None = None
    start: bool = False  # and start or reopen the agent that it shows
    provider: str | None = None  # the profile to start, which a new project also keeps


class ViewAttach(Request[Attachment], frozen=True):
    """`ViewEnter`, and how the caller's terminal gets there."""

    target: ViewEnter
    read_only: bool = False


class ViewList(Request[list[ViewInfo]], frozen=True):
    pass


class ViewFocus(Request[ViewInfo], frozen=True):
    """From a navigator it is never blocked: the frame is shown, fenced if need be."""

    view: str | None = None
    frame: str | None = None
    confirm: bool = False
    cursor: bool = True  # move the cursor from the sidebar to the agent


class ViewMode(Request[ViewInfo], frozen=True):
    mode: Mode
    view: str | None = None


class ViewClose(Request[ViewInfo], frozen=True):
    view: str | None = None


class ViewAct(Request[ViewInfo], frozen=True):
    """Do what a key does."""

    action: Action
    view: str | None = None


class ViewOpen(Request[None], frozen=True):
    """Open one of the navigator's screens in a popup over the view."""

    screen: Screen
    view: str | None = None
    frame: str | None = None
    at: str | None = None  # the place in that screen, in the navigator's own terms


class ViewPlace(Request[str | None], frozen=True):
    """The `at` of the popup on this tmux client. Any user could read it on a command line."""

    client: str


class ViewCopy(Request[None], frozen=True):
    """Put text on the clipboard of the view's terminals."""

    text: str
    view: str | None = None


class KeyList(Request[list[KeyInfo]], frozen=True):
    pass
