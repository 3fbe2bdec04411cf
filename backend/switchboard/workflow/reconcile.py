"""Compares the store with tmux, whenever tmux may have changed behind our back."""

import os
from contextlib import suppress

from switchboard import processes
from switchboard.model.callers import Environment
from switchboard.terminal import clients, panes
from switchboard.terminal.control import Refused
from switchboard.terminal.panes import Pane, Role
from switchboard.workflow import environment
from switchboard.workflow.host import Host

SHELL_VARIABLE = "SWB_SHELL"  # in a checkout's plain shell: that checkout


async def ensure_tmux(host: Host, variables: Environment) -> None:
    """Start the server if there is none. The caller holds the lock."""
    if not host.tmux.connected:
        await host.tmux.ensure(variables.get("PATH"))
        host.tmux_doubted = True
        await with_tmux(host)


async def with_tmux(host: Host) -> None:
    if host.tmux_doubted:
        host.tmux_doubted = False
        try:
            await _survey(host)
        except BaseException:
            host.tmux_doubted = True
            raise
    if not host.tmux.connected:
        return
    if host.tmux.configured is not (config := host.config.last_good):
        await host.tmux.configure(config)
    if host.clients_doubted:
        await list_clients(host)


async def list_clients(host: Host) -> None:
    """Also sends back any client that has strayed off the views."""
    host.clients_doubted = False
    before = {(client.name, client.pid): client.view for client in host.clients}
    found = await clients.attached(host.tmux) if host.tmux.connected else []
    for client in found:
        came_from = before.get((client.name, client.pid))
        if client.view not in host.state.views:
            with suppress(Refused):
                if came_from in host.state.views:
                    await clients.switch(host.tmux, client, came_from)
                else:
                    await clients.detach(host.tmux, client)
        elif came_from != client.view and not client.read_only:
            variables = processes.environment(client.pid)
            host.visitors |= {client.view: variables} if variables else {}
            environment.follow_ssh_agent(host, variables)
    host.clients = [client for client in found if client.view in host.state.views]


async def remove_leftovers(host: Host) -> None:
    for pane, launch in list(host.leftovers.items()):
        if not host.tmux.connected or await panes.remove(host.tmux, pane, launch):
            del host.leftovers[pane]


async def _survey(host: Host) -> None:
    connected = await host.tmux.connect()
    if host.generation != host.tmux.generation:
        host.generation = host.tmux.generation
        host.shells.clear()
        host.leftovers.clear()
        host.clients = []
    host.clients_doubted = True
    if not connected:
        host.display.doubt()
        return
    found = await panes.survey(host.tmux)
    live = {launch.id for launch in host.state.launches.values()}
    ids = {pane.id for pane in found}
    for launch in host.state.launches.values():
        same_server = launch.generation == host.tmux.generation
        host.processes[launch.frame].pane_closed = same_server and launch.pane not in ids
    sessions = {pane.session: pane for pane in found if not pane.held}
    for view in host.state.views.keys() - {pane.view for pane in sessions.values()}:
        host.display.doubt(view)
    for pane in found:
        if pane.role == Role.SHELL:
            _keep_shell(host, pane)
        elif (pane.role == Role.AGENT and pane.launch not in live) or (
            pane.role == Role.TRIAL and pane.launch not in host.trials
        ):
            host.leftovers[pane.id] = pane.launch
        elif pane.held and pane.role in (Role.PLACEHOLDER, Role.SIDEBAR):
            host.leftovers[pane.id] = ""
    for session, pane in sessions.items():
        await _tidy_session(host, session, pane.view, found)


async def _tidy_session(host: Host, session: str, view: str, found: list[Pane]) -> None:
    with suppress(Refused):
        if view and not any(pane.named for pane in found if pane.session == session):
            await host.tmux.run(("rename-session", "-t", session, view))
        if view and view not in host.state.views:
            await host.display.close(view)
        elif not view and not any(p.launch for p in found if p.session == session):
            await host.tmux.run(("kill-session", "-t", session))


def _keep_shell(host: Host, pane: Pane) -> None:
    if pane.id in (shell.id for shell in host.shells.values()):
        return
    checkout = None if pane.dead else processes.environment(pane.pid).get(SHELL_VARIABLE)
    if checkout and os.path.isdir(checkout):
        follow_shell(host, checkout, pane)
    else:
        host.leftovers[pane.id] = pane.launch


def follow_shell(host: Host, checkout: str, pane: Pane) -> None:
    def exited() -> None:
        if host.shells.get(checkout) is pane:
            del host.shells[checkout]
            host.leftovers[pane.id] = pane.launch
            host.stir()

    host.shells[checkout] = pane
    processes.on_exit(pane.pid, exited)
