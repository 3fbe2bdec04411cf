"""Goes back to the parent. The child stays open, and nobody takes a turn."""

from msgspec.structs import replace

from switchboard.errors import Blocked
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.transitions import TransitionKind, TransitionState
from switchboard.workflow import enter, environment, focus, foreground, observe, orders, preparing
from switchboard.workflow.host import Host


async def prepare(host: Host, child: Frame) -> None:
    """The agent's own request, which runs when its turn ends."""
    parent = preparing.parent_of(host, child)
    prepared = host.state.prepared(child.id)
    if prepared and prepared.kind is TransitionKind.BACK:
        return
    preparing.check_nothing_prepared(host, child)
    move = preparing.transition(host, TransitionKind.BACK, child, parent, by_person=False)
    async with host.store.transaction() as change:
        await change.insert(move)


async def back(host: Host, caller: Caller, child: Frame, *, confirm: bool) -> Frame:
    """A person's, which never waits. Returns the parent. The caller holds the lock."""
    parent = preparing.parent_of(host, child)
    await observe.refresh(host, child.id)
    if not confirm and not caller.view:  # a key shows the parent at once, fenced if need be
        check_not_mid_turn(host, child, caller)
        holder = await focus.obstacle_now(host, parent)
        if holder and not _only_runs(host, holder, caller):
            raise foreground.blocked(host, holder)
    resume = parent.recipe and parent.id not in host.state.launches and not parent.suspended
    if resume:
        variables = await environment.of_caller(host, caller)
        host.orders[parent.id] = await orders.again(host, parent, variables)

    view, _ = await enter.enter(host, caller, parent, None, go=bool(caller.view))
    move = preparing.transition(host, TransitionKind.BACK, child, parent, by_person=True)
    async with host.store.transaction() as change:
        await focus.show(host, change, view, parent, confirm=confirm)
        if resume:
            await change.insert(replace(move, state=TransitionState.PRESENTED))
    return parent


def check_not_mid_turn(host: Host, frame: Frame, caller: Caller) -> None:
    if foreground.mid_turn(host, frame) and not _only_runs(host, frame, caller):
        raise Blocked(
            "mid_turn",
            f"{frame.name} is in the middle of a turn.",
            "Wait for it, or go ahead with --confirm.",
        )


def _only_runs(host: Host, frame: Frame, caller: Caller) -> bool:
    """Whether all that keeps this shell busy is the very command that is asking."""
    launch = host.state.launches.get(frame.id)
    return bool(
        launch and not launch.capability and caller.group and caller.group == launch.activity.job
    )
