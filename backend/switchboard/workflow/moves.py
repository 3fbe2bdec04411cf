"""Carries prepared moves through, as far as each can go now."""

from switchboard.config.schema import ReturnPolicy
from switchboard.errors import SwitchboardError, TimedOut
from switchboard.model.activity import Pulse
from switchboard.model.frames import ChildResult, Frame
from switchboard.model.transitions import Hold, Step, Transition, TransitionKind, TransitionState
from switchboard.providers.base import Box
from switchboard.store import contexts, frames, payloads, results, transitions
from switchboard.terminal.control import Gone
from switchboard.workflow import (
    deliver,
    ending,
    environment,
    focus,
    foreground,
    launching,
    orders,
    preparing,
    visiting,
)
from switchboard.workflow.host import Host, Wait


async def advance_all(host: Host) -> None:
    for move_id in [] if host.closing else list(host.state.transitions):
        if (move := host.state.transitions[move_id]).state is TransitionState.PREPARED:
            move = await _execute(host, move) if await _may_run(host, move) else move
        if move.state is TransitionState.PRESENTED:
            await _offer(host, move)


async def _may_run(host: Host, move: Transition) -> bool:
    source = host.state.frames[move.source]
    launch = host.state.launches.get(source.id)
    starting = launch and launch.activity.pulse is Pulse.STARTING and not move.at_once
    if move.hold or starting or source.cut_off or foreground.mid_turn(host, source):
        return False
    if (
        not move.released
        and move.kind is TransitionKind.RETURN
        and await _needs_review(host, source)
    ):
        async with host.store.transaction() as change:
            await transitions.hold(change, move, Hold.REVIEW)
        return False
    writer = preparing.writer_in_the_way(host, move)
    if writer and not (move.confirmed and writer.id != source.id):
        who = "it" if writer.id == source.id else writer.name
        on_person = not foreground.mid_turn(host, writer)
        host.waits[source.id] = Wait(f"{who} {foreground.doing(host, writer)}", on_person)
        return False
    if not (move.released or move.at_once) and await _typing(host, move, source):
        host.waits[source.id] = Wait("you are typing")
        return False
    return True


async def _needs_review(host: Host, child: Frame) -> bool:
    if host.config.last_good.policy(child.project).complete_return is ReturnPolicy.REVIEW:
        return True
    return await deliver.box(host, child) is Box.TEXT


async def _typing(host: Host, move: Transition, source: Frame) -> bool:
    """The key that sent the prompt is not typing, so a quick turn is not held up by it."""
    if (second := await visiting.last_key(host, source)) is None:
        return False
    launch = host.state.launches.get(source.id)
    sent = (launch and launch.activity.prompted_at) or move.created_at
    return second > sent or await deliver.box(host, source) is Box.TEXT


async def _execute(host: Host, move: Transition) -> Transition:
    """One transaction does it all, so a crash finds the move either prepared or presented."""
    source, target = host.state.frames[move.source], host.state.frames[move.target]
    launch = host.state.launches.get(source.id)
    returning = move.kind is TransitionKind.RETURN
    screen = await ending.screen_of(host, launch) if launch and returning else ""
    view = host.state.showing(source.id)
    follows = view and not view.shell and target.view in (None, view.id)
    async with host.store.transaction() as change:
        move = await transitions.step(change, move, Step.EXECUTE)
        if view and follows:
            await focus.show(host, change, view, target, confirm=move.confirmed)
        else:
            await foreground.take(host, change, target, confirm=move.confirmed)
            await frames.add_news(change, target)
        if returning:
            await results.keep_screen(change, source.id, screen)
            await frames.set_child_result(
                change, target, ChildResult(source.id, source.title, True)
            )
            await contexts.vacate(change, source)
        if payload := host.state.payload_of(move):
            await payloads.offer(change, payload)
        return await transitions.step(change, move, Step.PRESENT)


async def _offer(host: Host, move: Transition) -> None:
    """See that the target's agent runs. It gets the sentence as its first prompt if it starts."""
    target = host.state.frames[move.target]
    launch = host.state.launches.get(target.id)
    if launch and launch.stopping:
        return
    failure = None
    owed = move.kind is TransitionKind.PUSH or (target.recipe and not target.suspended)
    if not launch and owed:
        try:
            await _launch(host, move, target)
        except (Gone, TimedOut):
            raise  # it stays presented, and is tried again
        except SwitchboardError as error:
            failure = error
    async with host.store.transaction(durable=False) as change:
        if failure:
            await ending.never_started(host, change, target, str(failure))
        await transitions.step(
            change, move, Step.OFFER if host.state.payload_of(move) else Step.SETTLE
        )


async def _launch(host: Host, move: Transition, target: Frame) -> None:
    if not (order := host.orders.get(target.id)):
        source = host.state.frames.get(move.source)
        variables = environment.of_frame(host, source) if source else None
        order = await orders.again(
            host, target, variables or environment.of_view(host, target.view)
        )
    await launching.launch(host, target, order)
