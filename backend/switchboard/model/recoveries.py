"""Records that something needs repair."""

from enum import StrEnum

from msgspec import Struct


class RecoveryKind(StrEnum):
    SAFE_AUTO = "safe_auto"
    OPEN_VIEW = "open_view"
    MANUAL = "manual"


class Cause(StrEnum):
    UNCERTAIN_TURN = "uncertain_turn"
    NEVER_STARTED = "never_started"
    CANNOT_SHOW = "cannot_show"
    CANNOT_RESUME = "cannot_resume"
    WRONG_SESSION = "wrong_session"
    SYNTHESIS_FAILED = "synthesis_failed"
    STRAY_PROCESS = "stray_process"
    SERVER_LOST = "server_lost"
    TOOLS_MOVED = "tools_moved"
    MISSING_FOLDER = "missing_folder"
    FRAME_GONE = "frame_gone"  # its worktree or its container
    DAMAGED_STORE = "damaged_store"


KINDS = {
    Cause.UNCERTAIN_TURN: RecoveryKind.OPEN_VIEW,
    Cause.NEVER_STARTED: RecoveryKind.OPEN_VIEW,
    Cause.CANNOT_SHOW: RecoveryKind.SAFE_AUTO,
    Cause.CANNOT_RESUME: RecoveryKind.OPEN_VIEW,
    Cause.WRONG_SESSION: RecoveryKind.OPEN_VIEW,
    Cause.SYNTHESIS_FAILED: RecoveryKind.SAFE_AUTO,
    Cause.STRAY_PROCESS: RecoveryKind.MANUAL,
    Cause.SERVER_LOST: RecoveryKind.SAFE_AUTO,
    Cause.TOOLS_MOVED: RecoveryKind.SAFE_AUTO,
    Cause.MISSING_FOLDER: RecoveryKind.MANUAL,
    Cause.FRAME_GONE: RecoveryKind.MANUAL,
    Cause.DAMAGED_STORE: RecoveryKind.MANUAL,
}


class Recovery(Struct, frozen=True):
    id: str
    cause: Cause
    subject: str  # what the cause is about; one recovery stands per cause and subject
    frame: str | None
    message: str
    remedy: str
    created_at: float
    resolved: bool = False

    @property
    def kind(self) -> RecoveryKind:
        return KINDS[self.cause]
