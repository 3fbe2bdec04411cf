"""Answers the requests about canonical windows."""

import os
from collections.abc import AsyncIterator
from contextlib import aclosing

from switchboard.api.handling import handles, waits
from switchboard.api.requests.windows import (
    Viewer,
    ViewerList,
    WindowClaim,
    WindowInfo,
    WindowOpen,
    WindowRelease,
    WindowWait,
    WindowWanted,
)
from switchboard.model.callers import Caller
from switchboard.model.windows import Presence, Wanted
from switchboard.workflow import environment, reconcile, windows
from switchboard.workflow.host import Host, operation


@handles
async def window_open(host: Host, caller: Caller, request: WindowOpen) -> WindowInfo:
    async with host.lock:
        presence, window = await windows.open_one(
            host, request.view, request.name, request.desktop, request.matches, request.seconds
        )
    return WindowInfo(
        presence=presence,
        pid=window.pid if window else None,
        lease=window.lease if window and presence is Presence.LEASED else None,
        terminal=host.config.refresh().desktop.terminal,
    )


@handles
async def window_claim(host: Host, caller: Caller, request: WindowClaim) -> bytes:
    async with operation(host):
        await windows.claim(host, request.lease, request.pid)
    login = await environment.of_login(caller.variables())
    return os.fsencode("\0".join(f"{name}={value}" for name, value in login.items()))


@waits
async def window_wait(host: Host, caller: Caller, request: WindowWait) -> bool:
    return await windows.claimed(host, request.lease)


@handles
async def window_release(host: Host, caller: Caller, request: WindowRelease) -> bool:
    async with operation(host):
        return await windows.release(host, request.lease)


@waits
async def window_wanted(host: Host, caller: Caller, request: WindowWanted) -> AsyncIterator[Wanted]:
    async with aclosing(windows.wanted(request.desktop)) as views:
        async for view in views:
            yield view


@handles
async def viewer_list(host: Host, caller: Caller, request: ViewerList) -> list[Viewer]:
    async with host.lock:
        if host.tmux.connected:
            await reconcile.list_clients(host)
    viewers = {c.pid: Viewer(view=c.view, pid=c.pid, active_at=c.active_at) for c in host.clients}
    for window in await windows.standing(host):
        if window.pid and window.view not in host.state.views:
            viewers[window.pid] = Viewer(view=window.view, pid=window.pid, active_at=0)
    return list(viewers.values())
