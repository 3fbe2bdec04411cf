"""The request that examines this host's set-up."""

from enum import StrEnum

from switchboard.api.requests import Request
from switchboard.api.wire import Info


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # something optional is absent
    WARNING = "warning"  # it works, but can let the user down
    FAULT = "fault"


class Finding(Info, frozen=True, kw_only=True):
    subject: str  # "tmux", a profile's name, "desktop", "keyring", ...
    verdict: Verdict
    message: str
    remedy: str = ""  # empty only when the verdict is ok


class Diagnosis(Info, frozen=True, kw_only=True):
    findings: list[Finding]

    @property
    def healthy(self) -> bool:
        return all(finding.verdict is not Verdict.FAULT for finding in self.findings)


class Doctor(Request[Diagnosis], frozen=True):
    """Changes nothing and sends no prompt. It can take some seconds: it runs each agent."""
