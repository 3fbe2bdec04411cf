"""Gives a new child its checkout."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import Struct
from msgspec.structs import replace

from switchboard.checkouts import repository
from switchboard.model.frames import Frame
from switchboard.workflow import worktrees
from switchboard.workflow.host import Host, Order


class Placement(Struct, frozen=True):
    worktree: bool = False
    if_possible: bool = False  # a folder that is not a repository is shared instead
    base: str | None = None
    branch: str | None = None


@asynccontextmanager
async def placed(
    host: Host, parent: Frame, child: Frame, wanted: Placement, order: Order
) -> AsyncIterator[tuple[Frame, str | None]]:
    """The child and any warning. Its worktree goes again unless the block stores the child."""
    possible = not (wanted.worktree and wanted.if_possible) or await repository.top_level(
        parent.checkout
    )
    if not wanted.worktree or not possible:
        yield child, None
        return
    made = await worktrees.create(
        *(host, parent, child.id, child.title),
        base=wanted.base,
        branch=wanted.branch,
        environment=order.environment,
    )
    own = {"checkout": made.checkout, "branch": made.branch}
    try:
        yield replace(child, shares_checkout=False, read_only=False, **own), made.warning
    finally:
        if child.id not in host.state.frames:
            await worktrees.discard(host, child.id)
