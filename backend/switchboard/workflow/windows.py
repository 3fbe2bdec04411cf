"""Gives each view at most one canonical window, through a lease that one launch can claim."""

import asyncio
import time
from collections.abc import AsyncGenerator
from uuid import uuid4

from msgspec.structs import replace

from switchboard import processes
from switchboard.errors import Blocked
from switchboard.model.views import Client
from switchboard.model.windows import Presence, Wanted, Window, desktop_of, identity
from switchboard.store import windows
from switchboard.terminal import clients
from switchboard.workflow import reconcile
from switchboard.workflow.host import Host

_trays: dict[asyncio.Queue[Wanted], str] = {}  # those that are listening, and on which desktop


async def standing(host: Host) -> list[Window]:
    """The windows whose process lives, and the leases that have not run out."""
    return [window for window in await windows.every(host.store) if _stands(window)]


async def open_one(
    host: Host, view: str, name: str, desktop: str, matches: int, seconds: float
) -> tuple[Presence, Window | None]:
    """`matches` windows carry the view's identity. The caller holds the lock."""
    if matches > 1:
        raise Blocked(
            "duplicate_window",
            f"{matches} windows claim to be view {name}.",
            f"Close all but one of those whose class is {identity(view)}. No agent is harmed.",
        )
    known = await windows.of_view(host.store, view)
    window = known if known and _stands(known) else None
    if window and window.pid:
        await _bring_home(host, window)
    if matches or (window and window.pid):
        return Presence.OPEN, window
    if window:
        return Presence.OPENING, window
    window = Window(view, desktop, str(uuid4()), time.time(), seconds)
    async with host.store.transaction(durable=False) as change:
        await windows.put(change, window)
    return Presence.LEASED, window


async def claim(host: Host, lease: str, pid: int) -> None:
    """The caller holds the lock."""
    window = await windows.of_lease(host.store, lease)
    if not window or window.pid not in (None, pid):
        raise Blocked(
            "lease_lost",
            "This terminal took too long to start.",
            "Close it, and click the view in the tray.",
        )
    async with host.store.transaction(durable=False) as change:
        await windows.put(change, replace(window, pid=pid, birth=processes.birth(pid)))


async def release(host: Host, lease: str) -> bool:
    """False if the lease was claimed first. The caller holds the lock."""
    window = await windows.of_lease(host.store, lease)
    if window and not window.pid:
        async with host.store.transaction(durable=False) as change:
            await windows.delete(change, window)
    return not (window and window.pid)


async def claimed(host: Host, lease: str) -> bool:
    """Waits, outside the lock, until the lease is claimed or void."""
    while True:
        seen = host.revision
        window = await windows.of_lease(host.store, lease)
        if not window or window.pid or not _stands(window):
            return bool(window and window.pid)
        left = window.leased_at + window.seconds - time.time()
        await host.until(lambda: host.revision != seen, left)  # noqa: B023 (called in this turn)


async def redirect(host: Host, client: Client, view: str, view_host: str | None = None) -> bool:
    """If `client` is a canonical window, have its tray show the window of `view` in its place."""
    for window in await standing(host) if _trays else []:
        if window.pid == client.pid and window.view != view:
            for tray, desktop in _trays.items():
                if desktop == window.desktop:
                    tray.put_nowait(Wanted(view, view_host))
                    return True
    return False


async def wanted(desktop: str) -> AsyncGenerator[Wanted, None]:
    """Each view whose window should be raised or opened on `desktop`."""
    tray = asyncio.Queue[Wanted]()
    _trays[tray] = desktop
    try:
        while True:
            yield await tray.get()
    finally:
        del _trays[tray]


def beside_tray(client: Client) -> bool:
    """Whether a tray posts notifications on the desktop that this terminal is on."""
    variables = processes.environment(client.pid) if _trays else {}
    return desktop_of(variables) in _trays.values()


def _stands(window: Window) -> bool:
    if window.pid:
        return window.birth is not None and processes.birth(window.pid) == window.birth
    return 0 <= time.time() - window.leased_at < window.seconds


async def _bring_home(host: Host, window: Window) -> None:
    """While no tray ran, a key may have taken the window to another view."""
    for client in host.clients:
        away = client.pid == window.pid and client.view != window.view
        if away and window.view in host.state.views:
            await clients.switch(host.tmux, client, window.view)
            await reconcile.list_clients(host)
