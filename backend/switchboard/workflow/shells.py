"""The plain shell of a checkout, which keeps running while it is hidden."""

import os
from uuid import uuid4

from switchboard import processes
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.views import View
from switchboard.providers.table import PROVIDERS
from switchboard.relay.folder import LaunchFolder
from switchboard.relay.link import Link, launcher
from switchboard.store import views
from switchboard.terminal import panes
from switchboard.terminal.panes import Role
from switchboard.workflow import environment, lookup, orders, reconcile
from switchboard.workflow.host import Host


async def toggle(host: Host, view: View, frame: Frame) -> None:
    if not view.shell and frame.checkout not in host.shells:
        await _open(host, view, frame)
    async with host.store.transaction(durable=False) as change:
        for other in list(host.state.views.values()):  # a pane is in one place
            shown = host.state.frames.get(other.frame or "")
            if other.shell and other.id != view.id and shown and shown.checkout == frame.checkout:
                await views.show(change, other, other.frame)
        await views.show(change, view, frame.id, shell=not view.shell)


async def tidy(host: Host) -> None:
    checkouts = {frame.checkout for frame in host.state.frames.values()} if host.shells else set()
    for checkout in [each for each in host.shells if each not in checkouts]:
        pane = host.shells[checkout]
        if not os.path.isdir(checkout) or processes.foreground_group(pane.pid) == pane.pid:
            del host.shells[checkout]
            host.leftovers[pane.id] = pane.launch
    for view in list(host.state.views.values()):
        frame = host.state.frames.get(view.frame or "")
        if view.shell and not (frame and frame.checkout in host.shells):
            async with host.store.transaction(durable=False) as change:
                await views.show(change, view, view.frame)


async def _open(host: Host, view: View, frame: Frame) -> None:
    lookup.folder(Caller(), frame.checkout)
    given = environment.of_view(host, view.id)
    program = orders.find_program(given.get("SHELL") or "/bin/sh", given, PROVIDERS["shell"])
    variables = environment.for_pane(host, given, frame.checkout)
    variables[reconcile.SHELL_VARIABLE] = frame.checkout
    folder = LaunchFolder(host.paths.launches, name := str(uuid4()))
    folder.create({}, gated=False)
    size = await host.display.slot_size(view.id)
    pane = await panes.stage(host.tmux, launcher(folder), size, role=Role.SHELL, launch=name)
    link = Link(folder, lambda: None)
    link.release([program], variables, frame.checkout)
    reconcile.follow_shell(host, frame.checkout, pane)
    processes.on_exit(pane.pid, link.close)
    processes.on_exit(pane.pid, folder.remove)
