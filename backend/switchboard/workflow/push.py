"""Prepares a push: the child, its brief and its control turn. Nothing moves yet."""

import time
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import replace

from switchboard import limits
from switchboard.config.schema import PushPolicy
from switchboard.errors import BadInput, Blocked
from switchboard.model.callers import Caller
from switchboard.model.frames import Container, Frame
from switchboard.model.payloads import Payload, PayloadKind, PayloadState
from switchboard.model.transitions import Transition, TransitionKind, TransitionState
from switchboard.providers.table import PROVIDERS
from switchboard.store import payloads
from switchboard.workflow import (
    children,
    containing,
    environment,
    lookup,
    observe,
    orders,
    preparing,
)
from switchboard.workflow.host import Host, Order, operation
from switchboard.workflow.placing import Placement, placed


class Push(Struct, frozen=True):
    title: str
    brief: str
    purpose: str = ""
    provider: str | None = None
    background: bool = False
    container: bool = False
    placement: Placement = Placement()


async def push(
    host: Host, caller: Caller | None, parent: Frame, asked: Push
) -> tuple[Frame, str | None]:
    """The child and any warning. `caller` is None for the agent. Called outside the lock."""
    _check_request(host, caller, parent, asked)
    async with host.lock:
        if same := await _repeated(host, parent, asked):
            return same, None
        _check_parent(host, lookup.still_open(host, parent), asked)
    order = await _order(host, caller, parent, asked)
    child = _drafted(parent, asked, order)
    if child.container:
        containing.engine_for(host, order.environment)
    async with placed(host, parent, child, asked.placement, order) as (child, warning):
        async with operation(host):
            await observe.refresh(host, parent.id)
            if same := await _repeated(host, parent, asked):
                return same, None
            _check_parent(host, parent := lookup.still_open(host, parent), asked)
            child = await children.named(host, child)
            await _record(host, parent, child, asked, order, by_person=caller is not None)
        if asked.background and not (child.read_only or child.branch):
            warning = f"{order.profile} cannot be made read-only, and shares this checkout."
    return child, warning


def _check_request(host: Host, caller: Caller | None, parent: Frame, asked: Push) -> None:
    limits.title(asked.title)
    limits.text(asked.brief, "brief")
    limits.text(asked.purpose, "purpose", optional=True)
    if (asked.placement.base or asked.placement.branch) and not asked.placement.worktree:
        raise BadInput("bad_usage", "--base and --branch need a worktree.", "Add --worktree.")
    if not caller and host.config.last_good.policy(parent.project).task_push is PushPolicy.OFF:
        message = "task_push is turned off in this project."
        raise Blocked("push_off", message, "Do the work here.")


def _check_parent(host: Host, parent: Frame, asked: Push) -> None:
    children.check_room(host, parent)
    preparing.check_made(host, parent)
    lookup.folder(Caller(), parent.checkout)
    if not asked.background:
        preparing.check_nothing_prepared(host, parent)
        return
    most = host.config.last_good.policy(parent.project).max_background
    own = (f for f in host.state.frames.values() if f.project == parent.project and f.background)
    if sum(frame.id in host.state.launches for frame in own) >= most:
        raise Blocked(
            "too_many",
            f"{most} background tasks are running, which is the limit (max_background).",
            "Wait for one to complete, close one, or raise max_background in the config.",
        )


async def _repeated(host: Host, parent: Frame, asked: Push) -> Frame | None:
    for child in host.state.children(parent):
        if (child.title, child.background) == (limits.title(asked.title), asked.background):
            brief = await payloads.brief_of(host.store, child.id)
            if brief and brief.text == asked.brief and brief.state is not PayloadState.WITHDRAWN:
                return child
    return None


async def _order(host: Host, caller: Caller | None, parent: Frame, asked: Push) -> Order:
    variables = environment.of_frame(host, parent) if parent.id in host.state.launches else None
    variables = variables or await environment.of_caller(host, caller or Caller(view=parent.view))
    orders.look_for_providers(host, variables)
    inherited = orders.profile_name(host, parent.project, parent)
    return await orders.anew(
        host, inherited if asked.provider is None else asked.provider, variables
    )


def _drafted(parent: Frame, asked: Push, order: Order) -> Frame:
    provider = PROVIDERS[order.recipe.kind]
    read_only = (asked.background or parent.read_only) and not asked.placement.worktree
    if read_only and provider.has_tools and not provider.can_be_read_only:
        message = f"{provider.label} cannot be made read-only, so it cannot share this checkout."
        raise Blocked("needs_worktree", message, "Give the task a worktree.")
    return replace(
        children.draft(parent, asked.title, order.profile),
        background=asked.background,
        read_only=read_only and provider.can_be_read_only,
        # A task would otherwise be a way out of its parent's container.
        container=parent.container or (Container() if asked.container else None),
    )


async def _record(
    host: Host, parent: Frame, child: Frame, asked: Push, order: Order, *, by_person: bool
) -> None:
    move = preparing.transition(host, TransitionKind.PUSH, parent, child, by_person=by_person)
    brief = Payload(
        *(str(uuid4()), PayloadKind.BRIEF, child.id, parent.id, asked.brief, time.time()),
        note=asked.purpose,
        transition=move.id,
    )
    if asked.background:  # no turn has to end, and no view moves
        move = _presented(move)
        brief = replace(brief, state=PayloadState.WAITING)
    async with host.store.transaction() as change:
        await change.insert(child)
        await change.insert(move)
        await change.insert(brief)
        if PROVIDERS[order.recipe.kind].takes_control_turns:
            await payloads.add_turn(change, brief)
    host.orders[child.id] = order


def _presented(move: Transition) -> Transition:
    return replace(move, state=TransitionState.PRESENTED, view=None)
