"""Makes task frames."""

import time
from uuid import uuid4

from msgspec.structs import replace

from switchboard import limits
from switchboard.errors import BadInput, Blocked
from switchboard.model import names
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame, FrameState, Project
from switchboard.store import frames
from switchboard.workflow import enter, environment, lookup, orders, ownership, start
from switchboard.workflow.host import Host, Order, operation
from switchboard.workflow.placing import Placement, placed


def draft(parent: Frame, title: str, profile: str) -> Frame:
    """A child that is not yet named or stored. It borrows its parent's checkout."""
    return Frame(
        *(str(uuid4()), parent.project, "", limits.title(title), parent.checkout, time.time()),
        parent=parent.id,
        depth=parent.depth + 1,
        profile=profile,
        shares_checkout=parent.shares_checkout,
        read_only=parent.read_only,
    )


async def named(host: Host, child: Frame) -> Frame:
    """The caller holds the lock, until the child is stored."""
    name = f"{child.project}/{names.slug(child.title)}"
    name = names.free(name, await frames.names_like(host.store, name))
    return replace(child, name=name, view=host.state.frames[child.parent or ""].view)


def check_room(host: Host, parent: Frame) -> None:
    if parent.state is not FrameState.OPEN:
        message = f"{parent.name} has been completed."
        raise Blocked("frame_closing", message, "Cancel that first, or work from its parent.")
    if parent.depth >= (most := host.config.last_good.policy(parent.project).max_depth):
        raise Blocked(
            "too_deep",
            f"{parent.name} is at the limit of {most} levels of tasks (max_depth).",
            "Do the work in this frame, or raise max_depth in the config.",
        )


async def new(
    host: Host,
    caller: Caller,
    project: Project,
    title: str | None,
    provider: str | None,
    *,
    worktree: bool,
    here: bool,
) -> tuple[Frame, str | None]:
    """Another agent at once, with no brief. Returns the frame and any warning."""
    variables = await environment.of_caller(host, caller)
    orders.look_for_providers(host, variables)
    workspace = host.state.workspace(project.id)
    name = orders.profile_name(host, project.id) if provider is None else provider
    order = await orders.anew(host, name, variables)
    child = draft(workspace, f"{name} agent" if title is None else title, name)
    return await begin(host, caller, child, order, worktree=worktree, here=here)


async def begin(
    host: Host, caller: Caller, child: Frame, order: Order, *, worktree: bool, here: bool
) -> tuple[Frame, str | None]:
    """Store a drafted child, show it and run its agent. Called outside the lock."""
    if worktree and here:
        raise BadInput("bad_usage", "--worktree and --here conflict.", "Give one of them.")
    parent = host.state.frames[child.parent or ""]
    holder = host.state.foreground(child.checkout)
    crowded = bool(holder and holder.id in host.state.launches and not here)
    placement = Placement(worktree or crowded, if_possible=not worktree)
    child = replace(child, shares_checkout=here)
    origin = replace(parent, checkout=child.checkout)  # a fork's is that of its source
    async with placed(host, origin, child, placement, order) as (child, warning), operation(host):
        check_room(host, lookup.still_open(host, parent))
        child = await named(host, child)
        async with host.store.transaction() as change:
            await change.insert(child)
        try:
            await enter.enter(host, caller, child, None, go=bool(caller.view))
            await start.run(host, host.state.frames[child.id], order)
        except BaseException:
            await ownership.discard(host, host.state.frames[child.id])
            raise
    return child, warning
