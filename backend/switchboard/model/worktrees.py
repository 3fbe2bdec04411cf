"""Managed worktrees, and the checkpoints from which a frame can go on."""

import os
from enum import StrEnum

from msgspec import Struct

from switchboard.model.frames import Session
from switchboard.model.launches import Frontier


class WorktreeState(StrEnum):
    CREATING = "creating"
    PRESENT = "present"
    RESTORING = "restoring"
    KEPT = "kept"  # its frame has closed, and it could not be removed
    REMOVING = "removing"
    REMOVED = "removed"


class Copy(Struct, frozen=True):
    """An ignored file as a worktree was given it."""

    path: bytes
    digest: str


class Worktree(Struct, frozen=True):
    id: str  # its frame's, though it outlives both the frame and the project
    project: str
    path: str
    repository: str  # the git folder that all of the project's worktrees share
    source: str  # the top level of the checkout that it was made from
    subfolder: str  # where in it the frame works
    branch: str
    start: str  # the commit that it began at
    target: str | None  # the branch that it came from; None is the source's detached HEAD
    created_at: float
    state: WorktreeState = WorktreeState.CREATING
    copies: tuple[Copy, ...] = ()
    tip: str | None = None  # its last commit, once its branch is to go
    teardown_failure: str | None = None
    restoring: str | None = None  # the checkpoint

    @property
    def copied(self) -> set[str]:
        return {os.fsdecode(each.path) for each in self.copies}

    @property
    def checkout(self) -> str:
        return f"{self.path}/{self.subfolder}".rstrip("/")


class MergeMethod(StrEnum):
    MERGE = "merge"
    SQUASH = "squash"
    REBASE = "rebase"


class Checkpoint(Struct, frozen=True):
    id: str
    frame: str
    created_at: float
    session: Session | None
    frontier: Frontier
    queue: tuple[str, ...]  # ids of payloads, whose text never changes
    digest: str | None = None  # of its files, once they are all written
    verified: bool = False
    head: str | None = None
    files: int = 0  # uncommitted and untracked
    size: int = 0


class ContainerState(StrEnum):
    ASKED = "asked"
    STARTED = "started"
    STOPPED = "stopped"
    DIED = "died"  # it had started, and nobody told it to stop


class ContainerRun(Struct, frozen=True):
    """A container that has been asked for, and that Switchboard has not removed."""

    id: str  # its launch's
    frame: str
    engine: tuple[str, ...]
    state: ContainerState = ContainerState.ASKED

    @property
    def name(self) -> str:
        return f"switchboard-{self.id}"
