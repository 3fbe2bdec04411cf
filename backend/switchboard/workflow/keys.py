"""What each key does."""

import time

from switchboard.config.keys import Action
from switchboard.errors import Blocked, SwitchboardError
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.views import Mode, Screen, View
from switchboard.terminal import clients, display, sidebar, windows
from switchboard.workflow import (
    attention,
    back,
    focus,
    foreground,
    ownership,
    preparing,
    reconcile,
    scenes,
    shells,
    start,
    visiting,
)
from switchboard.workflow.host import Host, operation

_NOTICE_SECONDS = 5.0


async def pressed(host: Host, caller: Caller, action: Action) -> None:
    """A key has nobody to answer to, so a refusal goes on the view's status line."""
    assert caller.view
    host.notices.pop(caller.view, None)
    try:
        await act(host, caller, caller.view, action)
    except SwitchboardError as error:
        host.notices[caller.view] = str(error), time.monotonic() + _NOTICE_SECONDS
        host.stir()


async def act(host: Host, caller: Caller, view_id: str, action: Action) -> None:
    """Called outside the lock, which is not held while an agent starts or another host answers."""
    async with operation(host):
        if not (view := host.state.views.get(view_id)):
            return
        calls = attention.calls(host, view.frame) if action is Action.ATTENTION else []
        visit = calls[0].visit if calls else None
        if action is not Action.START and not visit:
            await _act(host, caller, view, action)
            return
    if visit:
        await visit(caller)
        return
    await start.start(host, caller, _shown(host, view))
    async with operation(host):
        await move_cursor(host, view, to_sidebar=False)


async def _act(host: Host, caller: Caller, view: View, action: Action) -> None:
    match action:
        case Action.NEXT_FRAME | Action.PREVIOUS_FRAME | Action.LAST_FRAME | Action.ATTENTION:
            shown = await focus.focus(host, caller, view, _destination(host, view, action))
            if action is Action.ATTENTION:
                await move_cursor(host, shown, to_sidebar=False)
        case Action.SIDEBAR | Action.SEARCH if view.mode is Mode.NAVIGATOR:
            search = action is Action.SEARCH
            await move_cursor(host, view, to_sidebar=search or None, search=search)
        case Action.SIDEBAR:
            await open_screen(host, caller, view, Screen.TREE)
        case Action.SEARCH | Action.HELP:
            await open_screen(host, caller, view, Screen(action))
        case Action.RESULT:
            frame = _shown(host, view)
            about = frame.child_result.frame if frame.child_result else frame.id
            await open_screen(host, caller, view, Screen.RESULT, about)
        case Action.BACK:
            await back.back(host, caller, _shown(host, view), confirm=False)
        case Action.GO_ON:
            await _go_on(host, view, _shown(host, view))
        case Action.SHELL:
            await shells.toggle(host, view, _shown(host, view))
            await move_cursor(host, view, to_sidebar=False)
        case Action.MODE:
            other = Mode.DIRECT if view.mode is Mode.NAVIGATOR else Mode.NAVIGATOR
            await ownership.set_mode(host, view, other)
        case Action.DETACH:
            if client := await visiting.calling_client(host, caller):
                await clients.detach(host.tmux, client)


async def move_cursor(
    host: Host, view: View, *, to_sidebar: bool | None, search: bool = False
) -> None:
    """None moves it to whichever pane does not have it."""
    window = await windows.look(host.tmux, view.id)
    if window and window.sidebar and window.slot:
        there = not window.sidebar.active if to_sidebar is None else to_sidebar
        if there != window.sidebar.active or search:
            await host.tmux.run(*sidebar.selecting(window, sidebar=there, search=search))


async def open_screen(
    host: Host,
    caller: Caller,
    view: View,
    screen: Screen,
    frame: str | None = None,
    at: str | None = None,
) -> None:
    """In a popup, on the terminal where the last key was pressed."""
    await reconcile.list_clients(host)
    found = [client for client in host.clients_of(view.id) if not client.read_only]
    if not found:
        raise Blocked("no_client", f"No terminal shows {view.name}.", "Attach to it first.")
    client = max(found, key=lambda each: (each.name == caller.client, each.active_at))
    command = [*display.navigator(view.id), f"--screen={screen}"]
    if at:
        host.places[client.name] = at
        command.append(f"--for={client.name}")
    elif frame:
        command.append(f"--frame={frame}")
    host.spawn(clients.popup(host.tmux, client, command, scenes.look(host, view.id)))


async def _go_on(host: Host, view: View, frame: Frame) -> None:
    if frame.id in host.state.launches and foreground.obstacle(host, frame):
        await focus.present(host, view, frame, confirm=True)
    else:  # the key confirms only what the status line has named
        await preparing.go_on(host, frame, confirm=frame.id in host.waits, ask_later=True)


def _shown(host: Host, view: View) -> Frame:
    if frame := host.state.frames.get(view.frame or ""):
        return frame
    raise Blocked("no_frame", "This view shows no frame.", "Choose one in the sidebar.")


def _destination(host: Host, view: View, action: Action) -> Frame:
    if action is Action.ATTENTION:
        if calls := attention.calls(host, view.frame):
            return host.state.frames[calls[0].frame]
        raise Blocked("nobody_waiting", "Nobody else is waiting for you.", "")
    if action is Action.LAST_FRAME:
        if frame := host.state.frames.get(view.previous_frame or ""):
            return frame
        raise Blocked("no_frame", "This view has shown no other open frame.", "")
    tree = list(host.state.tree())
    ids = [frame.id for frame in tree]
    if view.frame not in ids:
        return tree[0] if tree else _shown(host, view)
    return tree[(ids.index(view.frame) + (1 if action is Action.NEXT_FRAME else -1)) % len(tree)]
