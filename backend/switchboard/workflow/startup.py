"""Picks up where the last backend left off, and begins to listen."""

import asyncio
import os
import shutil

from switchboard import processes
from switchboard.config.keys import Action
from switchboard.model.callers import Caller
from switchboard.model.recoveries import Cause
from switchboard.store import recoveries
from switchboard.terminal import orphans
from switchboard.terminal.signals import Signal, SignalKind
from switchboard.workflow import (
    copying,
    keys,
    launching,
    orders,
    profiles,
    projection,
    recover,
    repair,
    tracking,
    unsent,
)
from switchboard.workflow.host import Host, operation

_RENAME_REST = 0.6  # tmux renames twice a second, and tells of a late one only when it next wakes
_ECHO_LEAD = 0.1  # a shell echoes Enter before it has started the command
_TO_ASK_AGAIN = 3.0
AFTER_FIRST_ANSWER = 0.3


async def start_up(host: Host, damaged_store: str | None) -> None:
    host.config.refresh()
    orders.look_for_providers(host, dict(os.environ))
    host.tmux.on_signal = lambda signal: _signalled(host, signal)
    async with operation(host):
        if damaged_store:
            await _set_aside(host, damaged_store)
        for launch in list(host.state.launches.values()):
            link = tracking.follow(host, launch).link
            if os.path.exists(link.folder.orders):
                await launching.undo(host, launch)
            elif launch.frame not in host.state.frames:
                host.closed.append(launch.frame)
            elif launch.activity.pid:  # it may have asked the last backend for its tools
                link.open_gate(after=_TO_ASK_AGAIN)
        await _find_tmux(host)
        await unsent.renew_turns(host)
        await repair.begin(host)
    await recover.look_at_folders(host)
    live = {launch.id for launch in host.state.launches.values()}
    for name in set(os.listdir(host.paths.launches)) - live:
        shutil.rmtree(os.path.join(host.paths.launches, name), ignore_errors=True)
    await profiles.heal(host)
    host.spawn(projection.resume(host))
    asyncio.get_running_loop().call_later(AFTER_FIRST_ANSWER, _watch_config, host)


async def _find_tmux(host: Host) -> None:
    """Its agents lead us to the server, though its socket be deleted or tmux not on our PATH."""
    if server := next(filter(None, map(tracking.server_of, host.state.launches.values())), None):
        host.tmux.program = host.tmux.program or processes.program(server)
        host.tmux.restore_socket(server)
        for _ in range(500):
            if os.path.exists(host.tmux.socket):
                return
            await asyncio.sleep(0.01)


async def _set_aside(host: Host, store: str) -> None:
    """The new store knows nothing of the agents that run, so they get a server to themselves."""
    remedy = "Conversations are safe with their providers: `swbctl frame adopt` lists them."
    if await host.tmux.connect() and (attach := await orphans.set_aside(host.tmux)):
        remedy = f"The agents that were running still are: `{attach}`. {remedy}"
    async with host.store.transaction() as change:
        message = f"The store was damaged, and a new one begun. It is kept as {store}."
        await recoveries.add(change, Cause.DAMAGED_STORE, store, None, message, remedy)


def _watch_config(host: Host) -> None:
    def changed(path: str) -> None:
        if os.path.basename(path) in names:
            host.stir()

    # Through a link too, as dotfile managers make.
    places = {host.paths.config, os.path.realpath(host.paths.config)}
    names = set(map(os.path.basename, places))
    for place in places:
        host.folders.watch(os.path.dirname(place), changed, appends=False)
    host.stir()


def _signalled(host: Host, signal: Signal) -> None:
    match signal.kind:
        case SignalKind.KEY if signal.detail in tuple(Action) and signal.view:
            caller = Caller(view=signal.view, client=signal.client)
            return host.spawn(keys.pressed(host, caller, Action(signal.detail)))
        case SignalKind.SHAPE if signal.view:
            host.display.doubt(signal.view)
        case SignalKind.TITLE:
            host.unobserved.update(_frames_in(host, signal.detail))
        case SignalKind.OUTPUT:
            return _look_at_output(host, signal.detail)
        case SignalKind.COPIED:
            return host.spawn(copying.pass_on(host, signal.view))
        case SignalKind.CLIENTS:
            host.clients_doubted = True
        case SignalKind.SERVER:
            host.tmux_doubted = True
    return host.stir()


def _look_at_output(host: Host, pane: str) -> None:
    for frame in _frames_in(host, pane):
        host.stir(frame)
        for delay in (_ECHO_LEAD, _RENAME_REST):
            asyncio.get_running_loop().call_later(delay, host.stir, frame)


def _frames_in(host: Host, pane: str) -> list[str]:
    return [each.frame for each in host.state.launches.values() if host.pane_of(each) == pane]
