"""Starts a new frame from a copy of another's conversation, made by its provider."""

import os
import time

from msgspec.structs import replace

from switchboard.errors import Blocked
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame, Session
from switchboard.model.items import Item, ItemKind
from switchboard.providers.table import PROVIDERS
from switchboard.store import frames, logs
from switchboard.workflow import children, environment, observe, orders, projection
from switchboard.workflow.host import Host, operation


async def fork(
    host: Host, caller: Caller, source: Frame, title: str, *, worktree: bool, here: bool
) -> tuple[Frame, str | None]:
    """The new frame and any warning. The source may be closed. Called outside the lock."""
    async with operation(host):
        await observe.refresh(host, source.id)
        source = await frames.get(host.store, source.id) or source
        child = children.draft(host.state.workspace(source.project), title, source.profile or "")
    child = replace(
        child,
        recipe=source.recipe,
        fork_of=_conversation(source),
        checkout=source.checkout if os.path.isdir(source.checkout) else child.checkout,
        container=source.container,
    )
    order = await orders.again(host, child, await environment.of_caller(host, caller))
    base = await projection.up_to_date(host, source.id)
    note = Item(ItemKind.NOTE, f"Forked from {source.name}.", time.time())
    async with projection.reader(host, child.id):  # or the copy would be logged as its own words
        child, warning = await children.begin(
            host, caller, child, order, worktree=worktree, here=here
        )
        async with host.store.transaction() as change:
            await logs.inherit(change, child, base, note)
    return child, warning


def _conversation(source: Frame) -> Session:
    provider = PROVIDERS[source.recipe.kind] if source.recipe else None
    if provider and not provider.can_fork:
        raise Blocked(
            "cannot_fork",
            f"{source.name} runs {provider.label}, which cannot fork a conversation.",
            "Start another agent with `swbctl frame new`.",
        )
    # A fork that has had no turn is still a copy of what it was forked from.
    session = source.session if source.session and source.session.used else source.fork_of
    if not provider or not session:
        raise Blocked(
            "no_conversation",
            f"{source.name} has no conversation to fork.",
            "Give it a prompt first, or start another agent with `swbctl frame new`.",
        )
    if not provider.can_resume(session):
        raise Blocked(
            "cannot_resume",
            f"The conversation of {source.name} is not where {provider.label} kept it"
            f" ({session.transcript or session.uuid}).",
            "Put it back. `swbctl frame log` still has what was said.",
        )
    return session
