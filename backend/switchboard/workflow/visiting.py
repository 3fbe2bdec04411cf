"""Works out which view and which terminal a request comes from, and moves that terminal."""

import time

from switchboard.errors import Blocked
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.views import Client, View
from switchboard.terminal import clients, panes
from switchboard.workflow import reconcile, windows
from switchboard.workflow.host import Host
from switchboard.workflow.lookup import FRAME_VARIABLE

# tmux gives a key's time in whole seconds, so this is a pause of half a second to one and a half.
_PAUSE = 1.5


async def view_inside(host: Host, caller: Caller) -> str | None:
    """The view in which the caller runs; "" in holding; None outside this instance."""
    if caller.view or not host.tmux.connected:
        return caller.view
    # By its terminal if it has one: a window opened from a frame inherits that frame's variables.
    launch = host.state.launches.get(caller.variables().get(FRAME_VARIABLE, ""))
    if not caller.tty and not launch:
        return None
    for pane in await panes.survey(host.tmux):
        if pane.tty == caller.tty if caller.tty else launch and pane.launch == launch.id:
            return None if pane.dead else pane.view
    return None


async def calling_client(host: Host, caller: Caller) -> Client | None:
    """None if the caller is outside every view. Blocked if it could be more than one."""
    if (view := await view_inside(host, caller)) is None:
        return None
    await reconcile.list_clients(host)
    found = [client for client in host.clients_of(view) if not client.read_only]
    if caller.client:
        found = [client for client in found if client.name == caller.client] or found
    if caller.view and found:  # it was a key, a moment ago
        latest = max(client.active_at for client in found)
        found = [client for client in found if client.active_at == latest]
    if len(found) != 1:
        raise Blocked(
            "unknown_client",
            f"{len(found) or 'No'} terminals show this view, so it is not clear which one to move.",
            "Detach the others, or run the command from a shell outside Switchboard.",
        )
    return found[0]


async def switch(host: Host, client: Client, view: View) -> None:
    if client.view != view.id and not await windows.redirect(host, client, view.id):
        await clients.switch(host.tmux, client, view.id)
        await reconcile.list_clients(host)


async def last_key(host: Host, frame: Frame) -> int | None:
    """The second of the last key, if someone has typed into this frame within a pause."""
    view = host.state.showing(frame.id)
    if not view or not host.clients_of(view.id):
        return None
    await reconcile.list_clients(host)
    typists = [client for client in host.clients_of(view.id) if not client.read_only]
    latest = max((client.active_at for client in typists), default=0)
    if not 0 < (left := latest + _PAUSE - time.time()) <= _PAUSE:
        return None
    host.stir_in(left)
    return latest
