"""Shows a frame in a view. Nothing else moves, and no agent starts."""

from switchboard.errors import Blocked
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.views import View
from switchboard.store import frames, views
from switchboard.store.database import Transaction
from switchboard.workflow import foreground, observe, reconcile, scenes, visiting
from switchboard.workflow.host import Host


async def focus(
    host: Host, caller: Caller, view: View, frame: Frame, *, confirm: bool = False
) -> View:
    """Returns the view that shows the frame: its owner. The caller holds the lock."""
    owner = host.state.views.get(frame.view or "", view)
    client = await visiting.calling_client(host, caller) if owner.id != view.id else None
    if owner.id != view.id and not client:
        raise Blocked(
            "frame_owned",
            f"{frame.name} belongs to the view {owner.name}.",
            f"Go there with `swbctl view enter --frame {frame.name}`, or use `swbctl frame move`.",
        )
    holder = await obstacle_now(host, frame)
    if holder and not confirm and not caller.view:  # a key or a click shows it fenced instead
        raise foreground.blocked(host, holder)
    await present(host, owner, frame, confirm=confirm)
    if client:
        await visiting.switch(host, client, owner)
    return host.state.views[owner.id]


async def obstacle_now(host: Host, frame: Frame) -> Frame | None:
    holder = host.state.foreground(frame.checkout)
    if holder and holder.id != frame.id:
        await observe.refresh(host, holder.id)
    return foreground.obstacle(host, frame)


async def present(host: Host, view: View, frame: Frame, *, confirm: bool = False) -> None:
    await reconcile.ensure_tmux(host, {})
    async with host.store.transaction(durable=False) as change:
        await show(host, change, view, frame, confirm=confirm)
    await scenes.arrange(host, view.id)


async def show(
    host: Host, change: Transaction, view: View, frame: Frame, *, confirm: bool = False
) -> None:
    if view.frame != frame.id or view.shell:
        await views.show(change, view, frame.id)
    await frames.mark_focused(change, frame, view.id)
    await foreground.take(host, change, frame, confirm=confirm)


async def leave(host: Host, change: Transaction, frame: Frame, *also: Frame) -> None:
    """`frame` is going, so the view that shows it shows the nearest frame that it still owns."""
    if not (view := host.state.showing(frame.id)):
        return
    going = {frame.id, *(each.id for each in also)}
    ancestors = [each for each in host.state.lineage(frame) if each.view in (None, view.id)]
    owned = (each for each in host.state.frames.values() if each.view == view.id)
    nearest_last = [*sorted(owned, key=lambda each: each.focused_at), *ancestors]
    if staying := [each for each in nearest_last if each.id not in going]:
        await views.show(change, view, staying[-1].id)
        await frames.mark_focused(change, staying[-1], view.id)
    else:
        await views.show(change, view, None)
