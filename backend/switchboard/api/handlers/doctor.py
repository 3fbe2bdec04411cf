"""`swbctl doctor`."""

from switchboard.api.handling import waits
from switchboard.api.requests.doctor import Diagnosis, Doctor
from switchboard.model.callers import Caller
from switchboard.workflow import environment
from switchboard.workflow.doctor.examining import examine
from switchboard.workflow.host import Host


@waits
async def doctor(host: Host, caller: Caller, request: Doctor) -> Diagnosis:
    return Diagnosis(findings=await examine(host, await environment.of_caller(host, caller)))
