"""Changes which view a frame belongs to, and what a view is."""

from switchboard.model.frames import Frame
from switchboard.model.views import Mode, View
from switchboard.store import frames, views
from switchboard.workflow import focus, reconcile, scenes
from switchboard.workflow.host import Host


async def set_mode(host: Host, view: View, mode: Mode) -> None:
    await reconcile.ensure_tmux(host, {})
    if view.mode is not mode:
        async with host.store.transaction(durable=False) as change:
            await views.set_mode(change, view, mode)
    await scenes.arrange(host, view.id)


async def move(host: Host, frame: Frame, view: View) -> None:
    """Hand a frame to another view. That view goes on showing what it showed."""
    if frame.view == view.id:
        return
    async with host.store.transaction() as change:
        await focus.leave(host, change, frame)
        await frames.set_owner(change, frame, view.id)
        if not view.frame:
            await views.show(change, view, frame.id)
    if host.tmux.connected:
        await scenes.arrange(host, frame.view)  # the pane leaves one view before it joins another


async def close_view(host: Host, view: View) -> None:
    """Its frames are released, and their agents keep running."""
    async with host.store.transaction() as change:
        for frame in list(host.state.frames.values()):
            if frame.view == view.id:
                await frames.set_owner(change, frame, None)
        await views.delete(change, view)
    host.visitors.pop(view.id, None)
    if host.tmux.connected:
        await host.display.close(view.id)


async def discard(host: Host, child: Frame) -> None:
    """Remove a child that nobody has used."""
    async with host.store.transaction() as change:
        await focus.leave(host, change, child)
        await frames.delete(change, child)
    await host.store.load()  # whatever referred to it has gone with it
    host.orders.pop(child.id, None)
