"""The request that examines this host's set-up."""

from switchboard.api.requests import Request
from switchboard.api.wire import Info
from switchboard.model.findings import Finding, Verdict

__all__ = ["Diagnosis", "Doctor", "Finding", "Verdict"]


class Diagnosis(Info, frozen=True, kw_only=True):
    findings: list[Finding]


class Doctor(Request[Diagnosis], frozen=True):
    """Changes nothing and sends no prompt. It can take some seconds: it runs each agent."""
