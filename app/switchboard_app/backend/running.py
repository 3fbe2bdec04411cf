"""Wires the backend's parts together, and runs them until it is time to leave."""

import asyncio
import logging
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress

from switchboard.api import on_status
from switchboard.api.connection import SOCKET
from switchboard.api.remote.links import links
from switchboard.api.server import ApiServer
from switchboard.api.tools.ports import Ports
from switchboard.paths import Paths
from switchboard.store.opening import open_store
from switchboard.workflow import startup
from switchboard.workflow.host import Host
from switchboard.workflow.settle import settle
from switchboard_app.backend import logs
from switchboard_app.backend.presence import Presence

_LAST_ANSWERS = 3.0
_AFTER_A_WIPE = 0.2  # so that whatever is deleting the folder can finish
_OPEN_FILES = 10240  # each agent takes a few


def run(paths: Paths, ready: Callable[[], None]) -> None:
    logs.set_up(paths)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _OPEN_FILES)), hard))
    # Not asyncio.run, which would cancel tasks in mid-step. To them, leaving is like a crash.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    try:
        loop.run_until_complete(_serve(paths, ready))
    except OSError as error:
        logging.exception("The backend cannot go on")
        raise paths.unusable(error) from None


async def _serve(paths: Paths, ready: Callable[[], None]) -> None:
    store, damaged = await open_store(paths.store)
    host = Host(paths, store, settle)
    host.tools = Ports(host)
    api, presence = ApiServer(host), Presence(paths)
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, host.leaving.set)
    loop.add_signal_handler(signal.SIGHUP, lambda: None)

    presence.approach()
    await startup.start_up(host, damaged)
    await links(host).load()
    presence.announce()
    await api.listen()
    ready()
    host.spawn(on_status.follow(host))
    host.spawn(_keep_run_folder(host, api, presence))

    await host.leaving.wait()
    presence.withdraw()
    api.close()
    await api.finish(_LAST_ANSWERS)
    await links(host).close()
    with suppress(TimeoutError):
        await asyncio.wait_for(host.lock.acquire(), _LAST_ANSWERS)
        await store.close()
    host.tmux.close()


async def _keep_run_folder(host: Host, api: ApiServer, presence: Presence) -> None:
    """Make the sockets again if they are deleted. If the store has gone too, leave."""
    paths, changed = host.paths, asyncio.Event()
    await asyncio.sleep(startup.AFTER_FIRST_ANSWER)
    while not host.leaving.is_set():
        if not os.path.exists(paths.guard):
            host.leaving.set()
        elif not all(map(os.path.exists, (paths.socket(SOCKET), paths.pid))):
            paths.create()
            presence.announce()
            await api.listen()
        host.tmux.restore_socket()
        host.folders.watch(paths.run, lambda _: changed.set(), appends=False)
        await changed.wait()
        await asyncio.sleep(_AFTER_A_WIPE)
        changed.clear()
        host.folders.forget(paths.run)  # a new folder can have the old one's inode
