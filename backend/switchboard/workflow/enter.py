"""Enters a project, a view, a frame or a recovery. No agent starts."""

import time
from uuid import uuid4

from switchboard.model import names
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame, Project
from switchboard.model.views import Mode, View
from switchboard.store import views
from switchboard.workflow import environment, focus, lookup, reconcile, scenes, visiting
from switchboard.workflow.host import Host


async def enter(
    host: Host, caller: Caller, target: Project | View | Frame, mode: Mode | None, *, go: bool
) -> tuple[View, bool]:
    """The view, and whether the caller is inside one. If it is, `go` takes its terminal there."""
    variables = caller.variables()
    await reconcile.ensure_tmux(host, variables)
    view, frame = _destination(host, target)
    view = view or host.state.views.get(caller.view or "")
    inside = await visiting.view_inside(host, caller) if go else None
    elsewhere = inside is not None and not (view and view.id == inside)
    client = await visiting.calling_client(host, caller) if elsewhere else None

    if frame:
        await focus.obstacle_now(host, frame)
    async with host.store.transaction() as change:
        if not view:
            assert frame
            view = await change.insert(_new_view(host, frame, mode))
        elif mode and mode is not view.mode:
            view = await views.set_mode(change, view, mode)
        if frame and frame.id != view.frame:
            await focus.show(host, change, view, frame)
    if variables and inside is None and not host.clients_of(view.id):
        host.visitors[view.id] = variables
        environment.follow_ssh_agent(host, variables)
    if caller.size and inside is None and min(caller.size.columns, caller.size.rows) > 2:
        host.display.sizes[view.id] = caller.size
    await scenes.arrange(host, view.id)
    if client:
        await visiting.switch(host, client, view)
    return host.state.views[view.id], inside is not None


def owner(host: Host, frame: Frame) -> View | None:
    """The frame's view, or else that of its nearest ancestor that has one."""
    owned = [each.view for each in host.state.lineage(frame) if each.view]
    return host.state.views[owned[-1]] if owned else None


def _destination(host: Host, target: Project | View | Frame) -> tuple[View | None, Frame | None]:
    if isinstance(target, View):
        return target, None
    if isinstance(target, Frame):
        return owner(host, target), target
    workspace = host.state.workspace(target.id)
    if workspace.view:
        return host.state.views[workspace.view], lookup.current_frame(host, target.id)
    return None, workspace


def _new_view(host: Host, frame: Frame, mode: Mode | None) -> View:
    name = names.free(frame.project, {view.name for view in host.state.views.values()})
    return View(str(uuid4()), name, mode or Mode.NAVIGATOR, None, time.time(), revision=0)
