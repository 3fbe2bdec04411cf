"""The host as a whole, and its recoveries."""

import os
from collections.abc import AsyncIterator

import msgspec

from switchboard.api import describe
from switchboard.api.handling import handles, waits
from switchboard.api.remote.links import links
from switchboard.api.requests.backend import (
    BackendCheck,
    BackendStatus,
    BackendStop,
    GetStatus,
    RecoveryDismiss,
    RecoveryList,
    RecoveryRun,
    Watch,
)
from switchboard.api.wire import BackendInfo, Findings, RecoveryInfo, Status
from switchboard.model.callers import Caller
from switchboard.version import VERSION
from switchboard.workflow import check, leaving, lookup, recover
from switchboard.workflow.host import Host, operation

_latest = -1, b""  # a revision and its status, which all watchers share


@handles
async def get_status(host: Host, caller: Caller, request: GetStatus) -> Status:
    await _up_to_date(host)
    return links(host).merged(describe.status(host))


async def _up_to_date(host: Host) -> None:
    await recover.look_at_folders(host)
    await host.settled()


@waits
async def watch(host: Host, caller: Caller, request: Watch) -> AsyncIterator[msgspec.Raw]:
    await host.settled()
    sent, watched = b"", True
    while True:
        revision = host.revision
        # It is told once more when the last client leaves, so that it knows to rest.
        was_watched, watched = watched, not request.view or bool(host.clients_of(request.view))
        if (was_watched or watched) and (now := _encoded_status(host)) != sent:
            yield msgspec.Raw(sent := now)
        await host.changed(revision)


def _encoded_status(host: Host) -> bytes:
    global _latest
    if _latest[0] != host.revision:
        _latest = host.revision, msgspec.json.encode(links(host).merged(describe.status(host)))
    return _latest[1]


@handles
async def backend_status(host: Host, caller: Caller, request: BackendStatus) -> BackendInfo:
    return _about(host, os.getpid())


@handles
async def backend_stop(host: Host, caller: Caller, request: BackendStop) -> BackendInfo:
    if request.all:
        await leaving.with_everything(host)
    leaving.for_good(host)
    return _about(host, None)


def _about(host: Host, pid: int | None) -> BackendInfo:
    places = {"store": host.paths.store, "tmux_socket": host.tmux.socket}
    return BackendInfo(running=bool(pid), pid=pid, version=VERSION, **places)


@handles
async def backend_check(host: Host, caller: Caller, request: BackendCheck) -> Findings:
    return Findings(problems=await check.problems(host))


@handles
async def recovery_list(host: Host, caller: Caller, request: RecoveryList) -> list[RecoveryInfo]:
    await _up_to_date(host)
    return [describe.recovery(host, each) for each in host.state.recoveries.values()]


@handles
async def recovery_run(host: Host, caller: Caller, request: RecoveryRun) -> RecoveryInfo:
    recovery = lookup.recovery(host, request.recovery)
    await recover.run(host, caller, recovery)
    return describe.recovery(host, recovery)


@handles
async def recovery_dismiss(host: Host, caller: Caller, request: RecoveryDismiss) -> RecoveryInfo:
    async with operation(host):
        await recover.dismiss(host, recovery := lookup.recovery(host, request.recovery))
    return describe.recovery(host, recovery)
