"""What every prepared move has in common, and a person's two answers to one: continue or cancel."""

import time
from uuid import uuid4

from switchboard.errors import BadInput, Blocked
from switchboard.model.frames import Frame, FrameState
from switchboard.model.payloads import TurnState
from switchboard.model.transitions import Step, Transition, TransitionKind
from switchboard.store import frames, launches, payloads, transitions
from switchboard.workflow import foreground, observe, ownership, worktrees
from switchboard.workflow.host import Host


def transition(
    host: Host, kind: TransitionKind, source: Frame, target: Frame, *, by_person: bool
) -> Transition:
    at_once = by_person and not foreground.mid_turn(host, source)
    return Transition(
        str(uuid4()), kind, source.id, target.id, source.view, time.time(), at_once=at_once
    )


def parent_of(host: Host, frame: Frame) -> Frame:
    if not frame.parent:
        raise BadInput(
            "no_parent",
            f"{frame.name} is a workspace, and has no parent.",
            "Name a task. To end a workspace's agent, use `swbctl frame stop`.",
        )
    return host.state.frames[frame.parent]


def check_nothing_prepared(host: Host, frame: Frame) -> None:
    if prepared := host.state.prepared(frame.id):
        raise Blocked(
            "already_prepared",
            f"{frame.name} has a {prepared.kind} prepared, to"
            f" {host.state.frames[prepared.target].name}.",
            "End the turn so that it can run, or cancel it first.",
        )


def check_made(host: Host, frame: Frame) -> None:
    if host.state.push_making(frame.id):
        raise Blocked(
            "push_prepared",
            f"{frame.name} starts when its parent's turn ends.",
            "Wait for that, or use `swbctl task continue` or `swbctl task cancel`.",
        )


def check_no_children(host: Host, frame: Frame, remedy: str) -> None:
    if open_ := [child.name for child in host.state.children(frame)]:
        raise Blocked("open_children", f"{frame.name} has open tasks: {', '.join(open_)}.", remedy)


def writer_in_the_way(host: Host, move: Transition) -> Frame | None:
    """Who may be writing where the move's target would write."""
    source, target = host.state.frames[move.source], host.state.frames[move.target]
    if source.checkout != target.checkout or source.read_only or target.read_only:
        return None if move.kind is not TransitionKind.PUSH else foreground.obstacle(host, target)
    if foreground.unconfirmed(host, source) and not source.shares_checkout:
        return source
    holder = foreground.obstacle(host, target)
    return holder if holder and holder.id != source.id else None


async def go_on(host: Host, frame: Frame, *, confirm: bool, ask_later: bool = False) -> None:
    """Release what waits for a person here. The caller holds the lock.

    With `ask_later`, a writer in the way is no refusal: the move goes on to wait for it.
    """
    await observe.refresh(host, frame.id)
    move, turn = _prepared_for(host, frame), host.state.next_turn(frame.id)
    if not move and not turn:
        message = f"Nothing is waiting to continue in {frame.name}."
        raise Blocked("nothing_prepared", message, "See `swbctl frame show`.")
    if move:
        writer = writer_in_the_way(host, move)
    else:
        writer = frame if foreground.unconfirmed(host, frame) else foreground.obstacle(host, frame)
    if writer and not confirm and not ask_later:
        raise foreground.blocked(host, writer)
    async with host.store.transaction() as change:
        if writer and confirm:
            await foreground.accept_commands(host, change, writer)
        if move:
            await transitions.release(change, move, confirm)
        elif turn:
            await foreground.take(host, change, frame, confirm=confirm)
            if turn.state is TurnState.UNCERTAIN:
                await payloads.renew_turn(change, host.state.payloads[turn.payload])


async def cancel(host: Host, frame: Frame) -> Frame:
    """Returns the frame that had prepared the move. The caller holds the lock."""
    if not (move := _prepared_for(host, frame)):
        raise Blocked(
            "nothing_prepared",
            f"{frame.name} has no prepared move to cancel.",
            "A task that has started is ended with `swbctl task close`.",
        )
    source, target = host.state.frames[move.source], host.state.frames[move.target]
    if move.kind is TransitionKind.PUSH and await _unused(host, target):
        await ownership.discard(host, target)
        host.spawn(worktrees.discard(host, target.id))
        return source
    async with host.store.transaction() as change:
        await transitions.step(change, move, Step.CANCEL)
        if payload := host.state.payload_of(move):
            await payloads.withdraw(change, payload)
        if move.kind is TransitionKind.RETURN:
            await frames.set_state(change, source, FrameState.OPEN)
    return source


def _prepared_for(host: Host, frame: Frame) -> Transition | None:
    return host.state.prepared(frame.id) or host.state.push_making(frame.id)


async def _unused(host: Host, child: Frame) -> bool:
    touched = host.state.children(child) or host.state.waiting(child.id)
    return not touched and not await launches.latest(host.store, child.id)
