"""Runs a frame's agent: stages its pane, records the launch, shows it, and only then lets it go."""

import asyncio
import os
import secrets
import time
from contextlib import suppress
from hashlib import sha256
from uuid import uuid4

from switchboard import processes
from switchboard.errors import BadInput, Blocked, SwitchboardError
from switchboard.model.frames import Frame, Session
from switchboard.model.launches import Launch
from switchboard.model.payloads import SENTENCE, ControlTurn, TurnState, Way
from switchboard.model.transitions import Step, TransitionState
from switchboard.model.views import Size
from switchboard.providers.base import CAPABILITY, Invocation, Plan, Provider, Watch
from switchboard.providers.instructions import instructions
from switchboard.providers.table import PROVIDERS
from switchboard.relay import bridge, link
from switchboard.relay.folder import LaunchFolder
from switchboard.store import frames, launches, payloads, transitions
from switchboard.terminal import options, panes, windows
from switchboard.terminal.panes import Pane, Role
from switchboard.workflow import (
    containing,
    environment,
    foreground,
    health,
    orders,
    reconcile,
    scenes,
    tools,
    tracking,
)
from switchboard.workflow.host import Host, Order
from switchboard.workflow.lookup import FRAME_VARIABLE

_EXEC_PATIENCE = 2.0


def hashed(capability: str) -> str:
    return sha256(capability.encode(errors="replace")).hexdigest()


async def launch(host: Host, frame: Frame, order: Order, *, fresh: bool = False) -> Launch:
    """The caller holds the lock. A pending control turn becomes the agent's first prompt."""
    provider = PROVIDERS[order.recipe.kind]
    prompted = provider.takes_control_turns and provider.takes_first_prompt
    turn = _first_turn(host, frame) if prompted else None
    launch_id, capability = str(uuid4()), secrets.token_urlsafe(32)
    folder = LaunchFolder(host.paths.launches, launch_id)
    plan = await _plan(host, frame, order, folder, fresh, SENTENCE if turn else None)
    invocation = provider.invocation(plan)
    if frame.container:
        invocation = await containing.enclose(host, frame, launch_id, provider, plan, invocation)

    await reconcile.ensure_tmux(host, order.environment)
    pane = await _stage(host, frame, launch_id, folder, provider, invocation)
    made = Launch(
        *(launch_id, frame.id, provider.kind, pane.id, pane.pid, processes.birth(pane.pid) or ""),
        *(host.tmux.generation or "", time.time()),
        capability=hashed(capability) if provider.has_tools else None,
        tools_port=host.tools.port() if provider.has_tools else None,
        expected_session=invocation.session,
        status_folder=invocation.status_folder,
    )
    try:
        await _record(host, frame, order, made, plan.resume, turn)
        process = tracking.follow(host, made)
        await scenes.arrange(host, only=frame.view)
    except BaseException:
        with suppress(SwitchboardError):
            await undo(host, made)
        raise

    host.orders[frame.id] = order
    variables = invocation.environment(plan)
    if provider.has_tools:
        variables[CAPABILITY] = capability
    process.link.release(invocation.arguments, variables, frame.checkout, made.tools_port)
    host.spawn(_announce_release(host, frame.id, folder))
    return made


async def undo(host: Host, launch: Launch) -> None:
    """Remove a launch whose agent certainly never ran. A move that led to it is offered anew."""
    host.leftovers[launch.pane] = launch.id
    tracking.forget(host, launch)
    if not host.state.launch(launch.id):
        return
    frame = host.state.frames.get(launch.frame)
    turn = host.state.turn_under_way(launch.frame)
    async with host.store.transaction() as change:
        await launches.delete(change, launch)
        if frame and frame.session and not frame.session.used:
            await frames.set_session(change, frame, None)
        if turn:
            await payloads.renew_turn(change, host.state.payloads[turn.payload])
        for move in host.state.transitions.values():
            if (move.target, move.state) == (launch.frame, TransitionState.AWAITING_CLAIM):
                await transitions.step(change, move, Step.RETRACT)


def _first_turn(host: Host, frame: Frame) -> ControlTurn | None:
    turn = host.state.next_turn(frame.id)
    free = not foreground.obstacle(host, frame)
    return turn if turn and turn.state is TurnState.PENDING and free else None


async def _plan(
    host: Host, frame: Frame, order: Order, folder: LaunchFolder, fresh: bool, prompt: str | None
) -> Plan:
    provider = PROVIDERS[order.recipe.kind]
    health.check_present(host, frame)
    if not os.path.isdir(frame.checkout):
        raise BadInput(
            "missing_folder",
            f"The folder of {frame.name} is gone: {frame.checkout}.",
            "Put it back, or remove the project with `swbctl project remove`.",
        )
    resume = frame.session if frame.session and frame.session.used and not fresh else None
    fork = None if resume or fresh else frame.fork_of
    if (earlier := resume or fork) and not provider.can_resume(earlier):
        raise Blocked(
            "cannot_resume",
            f"The conversation of {frame.name} is not where {provider.label} kept it"
            f" ({earlier.transcript or earlier.uuid}).",
            "Put it back, or begin a new one with `swbctl frame start --fresh`.",
        )
    variables = environment.for_pane(host, orders.variables(order), frame.checkout)
    settings = host.config.last_good.profiles.get(order.profile)
    return Plan(
        command=order.recipe.command,
        checkout=frame.checkout,
        folder=folder,
        environment=variables | {FRAME_VARIABLE: frame.id},
        tools_url=tools.address(host) if provider.has_tools else "",
        instructions=instructions(host.config.last_good.policy(frame.project).task_push),
        resume=resume,
        fork=fork,
        prompt=prompt,
        read_only=frame.read_only,
        profile=order.profile,
        resume_arguments=settings.resume if settings else None,
        tools_command=bridge.command(folder) if frame.container else None,
    )


async def _stage(
    host: Host,
    frame: Frame,
    launch_id: str,
    folder: LaunchFolder,
    provider: Provider,
    invocation: Invocation,
) -> Pane:
    marks = {"role": Role.AGENT, "frame": frame.id, "launch": launch_id}
    marks |= {"agent_keys": "1"} if provider.has_tools else {}
    marks |= {"output": "1"} if Watch.OUTPUT in provider.watch else {}
    try:
        folder.create(invocation.files, gated=provider.has_tools)
    except OSError as error:
        folder.remove()
        raise host.paths.unusable(error) from None
    pane = await panes.stage(host.tmux, link.launcher(folder), await _size(host, frame), **marks)
    if Watch.TITLE in provider.watch:
        await host.tmux.run(options.watch_title(pane.id))
    if invocation.listener:
        await panes.listen(host.tmux, pane.id, invocation.listener)
    return pane


async def _size(host: Host, frame: Frame) -> Size:
    """A view that exists is not arranged yet, or a placeholder would flash up in a push."""
    window = await windows.look(host.tmux, frame.view) if frame.view else None
    if window and window.slot:
        return window.slot.size
    await scenes.arrange(host, only=frame.view)
    return await host.display.slot_size(frame.view)


async def _record(
    host: Host,
    frame: Frame,
    order: Order,
    made: Launch,
    resume: Session | None,
    turn: ControlTurn | None,
) -> None:
    chosen = Session(made.expected_session) if made.expected_session else None
    async with host.store.transaction() as change:
        await change.insert(made)
        await frames.mark_launched(change, frame, order.profile, order.recipe)
        await frames.set_session(change, frame, resume or chosen)
        if turn or not host.state.foreground(frame.checkout):
            await foreground.take(host, change, frame)
        if turn:
            await payloads.submit(change, turn, Way.LAUNCH, made.id)


async def _announce_release(host: Host, frame: str, folder: LaunchFolder) -> None:
    """The launcher's last act is to remove its pipe. A shell gives no other sign of starting."""
    pause = 0.005
    while os.path.exists(folder.orders) and pause < _EXEC_PATIENCE:
        await asyncio.sleep(pause := pause * 1.5)
    host.stir(frame)
