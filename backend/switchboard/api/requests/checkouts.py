"""Requests about worktrees, checkpoints, suspending and containers."""

from switchboard.api.requests import Request
from switchboard.api.wire import FrameDetail, Info
from switchboard.model.worktrees import MergeMethod


class DiffInfo(Info, frozen=True, kw_only=True):
    frame: str
    branch: str | None
    base: str  # the commit that it is compared with
    diff: str  # a summary by file, then the patch; empty if nothing differs. Not safe to print raw.
    truncated: bool  # at 2 MiB


class MergeInfo(Info, frozen=True, kw_only=True):
    frame: str
    branch: str
    into: str
    method: MergeMethod
    commit: str  # where `into` is now
    merged: bool  # False if there was nothing to merge
    removed: bool  # the frame is closed and its worktree held nothing else, so that went
    warning: str | None = None


class CheckoutInfo(Info, frozen=True, kw_only=True):
    path: str
    branch: str
    project: str
    frame: str | None  # an id; None if the frame was never made, or its project is removed
    name: str | None  # the frame's
    reasons: list[str]  # why it stays, each a phrase; with none, `prune` removes it


class PruneInfo(Info, frozen=True, kw_only=True):
    removed: list[CheckoutInfo]
    kept: list[CheckoutInfo]


class CheckpointInfo(Info, frozen=True, kw_only=True):
    id: str
    frame: str
    created_at: float
    verified: bool
    commit: str | None  # None outside git, where it holds no files
    files: int  # uncommitted and untracked
    size: int  # bytes
    session: str | None
    queued: int


class RestoreInfo(Info, frozen=True, kw_only=True):
    frame: str
    checkpoint: str
    checkout: str
    warning: str | None = None


class FrameDiff(Request[DiffInfo], frozen=True):
    """A worktree against where it began; any other checkout against its HEAD."""

    frame: str | None = None


class FrameMerge(Request[MergeInfo], frozen=True):
    frame: str | None = None
    method: MergeMethod = MergeMethod.MERGE
    commit: bool = False  # first commit what is uncommitted, under the frame's title


class CheckoutList(Request[list[CheckoutInfo]], frozen=True):
    """Worktrees that no open frame owns."""


class CheckoutPrune(Request[PruneInfo], frozen=True):
    pass


class CheckpointCreate(Request[CheckpointInfo], frozen=True):
    frame: str | None = None


class CheckpointList(Request[list[CheckpointInfo]], frozen=True):
    """Newest first."""

    frame: str | None = None


class CheckpointVerify(Request[CheckpointInfo], frozen=True):
    """An error if it is not sound."""

    frame: str | None = None
    checkpoint: str | None = None  # an id or its start; None is the newest


class CheckpointRestore(Request[RestoreInfo], frozen=True):
    frame: str | None = None
    checkpoint: str | None = None  # None is the newest that verifies
    to: str | None = None  # a new folder, in place of the frame's checkout


class FrameSuspend(Request[FrameDetail], frozen=True):
    """The frames below it are suspended with it."""

    frame: str | None = None


class FrameResume(Request[FrameDetail], frozen=True):
    frame: str | None = None
    drop_queue: bool = False


class FrameResumeAll(Request[list[FrameDetail]], frozen=True):
    """All that were suspended or cut off. One that fails stays stopped, and has a `warning`."""

    drop_queue: bool = False


class ContainerSet(Request[FrameDetail], frozen=True):
    """Applies from the frame's next start. What is None stays as it was."""

    frame: str | None = None
    cpus: float | None = None
    memory: str | None = None
    mounts: tuple[str, ...] | None = None  # each SRC:DST[:ro]; they replace the earlier ones
    off: bool = False  # run on the host again


class RecentMounts(Request[list[str]], frozen=True):
    """Sources that have been mounted, newest first."""
