"""`swbctl doctor`."""

from switchboard.api.handling import waits
from switchboard.api.remote.links import links
from switchboard.api.requests.doctor import Diagnosis, Doctor, Finding, Verdict
from switchboard.api.wire import HostInfo
from switchboard.model.callers import Caller
from switchboard.workflow import environment
from switchboard.workflow.doctor.examining import examine
from switchboard.workflow.host import Host


@waits
async def doctor(host: Host, caller: Caller, request: Doctor) -> Diagnosis:
    findings = await examine(host, await environment.of_caller(host, caller))
    return Diagnosis(
        findings=[*findings, *(_of_host(x.info) for x in links(host).by_name.values())]
    )


def _of_host(other: HostInfo) -> Finding:
    return Finding(
        subject=f"host {other.name}",
        verdict=Verdict.OK if other.online else Verdict.WARNING,
        message="Online." if other.online else f"Offline. {other.problem}",
        remedy=other.remedy or "",
    )
