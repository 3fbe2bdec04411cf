"""Views, and their keys."""

from switchboard.api import describe
from switchboard.api.handling import handles
from switchboard.api.requests.views import (
    KeyList,
    ViewAct,
    ViewAttach,
    ViewClose,
    ViewCopy,
    ViewEnter,
    ViewFocus,
    ViewList,
    ViewMode,
    ViewOpen,
    ViewPlace,
)
from switchboard.api.wire import Attachment, KeyInfo, ViewInfo
from switchboard.config import keys as bindings
from switchboard.errors import BadInput
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame, Project
from switchboard.model.views import View
from switchboard.terminal import clients
from switchboard.workflow import (
    copying,
    enter,
    environment,
    focus,
    keys,
    lookup,
    orders,
    ownership,
    projects,
    start,
)
from switchboard.workflow.host import Host, operation


@handles
async def view_enter(host: Host, caller: Caller, request: ViewEnter) -> ViewInfo:
    view, _ = await _enter(host, caller, request, go=bool(caller.view))
    if request.start and (frame := host.state.frames.get(view.frame or "")):
        await start.came_up(host, frame)
    return describe.view(host, view)


@handles
async def view_attach(host: Host, caller: Caller, request: ViewAttach) -> Attachment:
    view, inside = await _enter(host, caller, request.target, go=True)
    command = clients.attach_command(host.tmux, view.id, caller.variables(), request.read_only)
    return Attachment(view=describe.view(host, view), command=None if inside else command)


async def _enter(host: Host, caller: Caller, request: ViewEnter, *, go: bool) -> tuple[View, bool]:
    orders.look_for_providers(host, caller.variables())
    target = await _target(host, caller, request)
    if request.start and isinstance(target, str):  # with no agent to start, add no project
        variables = await environment.of_caller(host, caller)
        await orders.anew(host, request.provider or orders.profile_name(host, ""), variables)
    async with operation(host):
        if isinstance(target, str):
            target = await projects.add(host, target, None, request.provider)
        view, inside = await enter.enter(host, caller, target, request.mode, go=go)
    if request.start and (frame := host.state.frames.get(view.frame or "")):
        await start.start(host, caller, frame, request.provider)
    return view, inside


async def _target(host: Host, caller: Caller, request: ViewEnter) -> Project | View | Frame | str:
    named = request.project, request.view, request.frame, request.recovery
    if sum(each is not None for each in named) > 1:
        raise BadInput("bad_usage", "That names more than one place to enter.", "Name one.")
    if request.view is not None:
        return await lookup.view(host, caller, request.view)
    if request.frame is not None:
        return await lookup.open_frame(host, caller, request.frame)
    if request.recovery is not None:
        recovery = lookup.recovery(host, request.recovery)
        if frame := host.state.frames.get(recovery.frame or ""):
            return frame
        if anywhere := [*host.state.views.values(), *host.state.projects.values()]:
            return anywhere[0]  # type: ignore[return-value]
    return await lookup.project_or_folder(host, caller, request.project)


@handles
async def view_list(host: Host, caller: Caller, request: ViewList) -> list[ViewInfo]:
    await host.settled()
    return [describe.view(host, view) for view in host.state.views.values()]


@handles
async def view_focus(host: Host, caller: Caller, request: ViewFocus) -> ViewInfo:
    async with operation(host):
        frame = await lookup.open_frame(host, caller, request.frame)
        view = await lookup.view(host, caller, request.view or caller.view or frame.view)
        view = await focus.focus(host, caller, view, frame, confirm=request.confirm)
        if request.cursor and caller.view:
            await keys.move_cursor(host, view, to_sidebar=False)
    return describe.view(host, view)


@handles
async def view_mode(host: Host, caller: Caller, request: ViewMode) -> ViewInfo:
    async with operation(host):
        view = await lookup.view(host, caller, request.view)
        await ownership.set_mode(host, view, request.mode)
    return describe.view(host, view)


@handles
async def view_close(host: Host, caller: Caller, request: ViewClose) -> ViewInfo:
    async with operation(host):
        await ownership.close_view(host, view := await lookup.view(host, caller, request.view))
    return describe.view(host, view)


@handles
async def view_act(host: Host, caller: Caller, request: ViewAct) -> ViewInfo:
    view = await lookup.view(host, caller, request.view)
    await keys.act(host, caller, view.id, request.action)
    return describe.view(host, view)


@handles
async def view_open(host: Host, caller: Caller, request: ViewOpen) -> None:
    async with operation(host):
        view = await lookup.view(host, caller, request.view)
        await keys.open_screen(host, caller, view, request.screen, request.frame, request.at)


@handles
async def view_place(host: Host, caller: Caller, request: ViewPlace) -> str | None:
    return host.places.pop(request.client, None)


@handles
async def view_copy(host: Host, caller: Caller, request: ViewCopy) -> None:
    view = await lookup.view(host, caller, request.view)
    await copying.copy(host, view.id, request.text.encode())


@handles
async def key_list(host: Host, caller: Caller, request: KeyList) -> list[KeyInfo]:
    prefix, config = bindings.label(await host.tmux.prefix()), host.config.last_good
    return [
        KeyInfo(
            action=action,
            key=bindings.label(config.key(action)),
            prefixed=f"{prefix} {bindings.label(bindings.after_prefix(config.key(action)))}",
            description=description,
        )
        for action, (_, description) in bindings.DEFAULTS.items()
    ]
