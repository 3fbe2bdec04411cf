"""Requests about what agents have said and done, and about unsent text."""

from switchboard.api.requests import Request
from switchboard.api.wire import FrameDetail, FrameInfo, Info
from switchboard.model.frames import FrameState
from switchboard.model.items import ItemKind


class LogItem(Info, frozen=True, kw_only=True):
    ordinal: int  # from 1, with no gaps, and never changed
    kind: ItemKind
    text: str
    at: float


class Hit(Info, frozen=True, kw_only=True):
    frame: str
    kind: ItemKind
    snippet: str  # one printable line
    name: str
    title: str
    project: str
    state: FrameState
    ordinal: int | None  # its place in the frame's log; None for a title, brief or handoff
    at: float


class SessionInfo(Info, frozen=True, kw_only=True):
    session: str
    provider: str
    title: str
    folder: str
    updated_at: float


class DraftInfo(Info, frozen=True, kw_only=True):
    frame: str
    text: str
    revision: int
    detached: int  # how many detached drafts wait to be restored


class DetachedDraftInfo(Info, frozen=True, kw_only=True):
    id: str
    frame: str
    text: str
    saved_at: float


class FrameLog(Request[list[LogItem]], frozen=True):
    """The items between the two ordinals, oldest first: the first `limit`, or else the `last`."""

    frame: str | None = None
    after: int = 0
    before: int | None = None
    limit: int | None = None
    last: int | None = None


class Search(Request[list[Hit]], frozen=True):
    """Titles, briefs and handoffs that have every word, then conversations, the newest first."""

    text: str
    project: str | None = None  # None is every project
    limit: int = 50


class FrameFork(Request[FrameDetail], frozen=True):
    title: str
    frame: str | None = None
    worktree: bool = False
    here: bool = False


class SessionList(Request[list[SessionInfo]], frozen=True):
    """Sessions begun in the project that no frame has had, the newest first."""

    project: str | None = None


class FrameAdopt(Request[FrameDetail], frozen=True):
    session: str
    project: str | None = None
    title: str | None = None
    provider: str | None = None  # a profile, if several find this session
    worktree: bool = False
    here: bool = False


class FrameResumable(Request[list[FrameInfo]], frozen=True):
    """The resume list: stopped frames that have a conversation, the last used first."""

    project: str | None = None  # None is every project
    archived: bool = False  # list the archived ones too


class FrameArchive(Request[FrameDetail], frozen=True):
    frame: str | None = None


class FrameUnarchive(Request[FrameDetail], frozen=True):
    frame: str | None = None


class DraftShow(Request[DraftInfo], frozen=True):
    frame: str | None = None


class DraftSet(Request[DraftInfo], frozen=True):
    text: str
    frame: str | None = None


class DraftList(Request[list[DetachedDraftInfo]], frozen=True):
    """Detached drafts, the newest first."""

    frame: str | None = None


class DraftRestore(Request[DraftInfo], frozen=True):
    """Adds a detached draft (by id or a prefix of one; default: the newest) to the shared one."""

    frame: str | None = None
    id: str | None = None


class DraftDrop(Request[DraftInfo], frozen=True):
    """Discards a detached draft."""

    id: str
    frame: str | None = None


class ComposerSave(Request[DraftInfo], frozen=True):
    """Keeps a composer's text. It is the shared draft too, unless somebody has changed that."""

    frame: str
    composer: str  # a new UUID each time that a composer opens
    inherited: int  # the revision that it opened with
    text: str
    closing: bool = False  # it was closed, and its text may stay as the shared draft
    leaving: bool = False  # its client has left, so its text becomes a detached draft
