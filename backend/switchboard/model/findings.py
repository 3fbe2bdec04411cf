"""What `doctor` finds."""

from enum import StrEnum

from msgspec import Struct

from switchboard.errors import SwitchboardError


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # something optional is absent
    WARNING = "warning"  # it works, but can let the user down
    FAULT = "fault"


class Finding(Struct, frozen=True):
    subject: str  # "tmux", a profile's name, "desktop", "keyring", ...
    verdict: Verdict
    message: str
    remedy: str = ""  # empty only when the verdict is ok


def of_error(subject: str, verdict: Verdict, error: SwitchboardError) -> Finding:
    return Finding(subject, verdict, error.message, error.remedy)
