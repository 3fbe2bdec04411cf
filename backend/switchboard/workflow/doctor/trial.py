"""Starts an agent as a frame would, in holding and in an empty folder, and sees what arrives.

It is given no prompt, its input stays off, and nothing of it is stored.
"""

import asyncio
import os
import re
import secrets
import signal
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from switchboard import processes
from switchboard.model import activity as folding
from switchboard.model.activity import Activity, Pulse
from switchboard.model.launches import Frontier, Launch
from switchboard.providers.base import CAPABILITY, Box, Invocation, Plan, Provider, Signs
from switchboard.providers.table import PROVIDERS
from switchboard.relay import journal, link
from switchboard.relay.folder import LaunchFolder
from switchboard.terminal import panes
from switchboard.terminal.panes import Pane, Role
from switchboard.text import one_line
from switchboard.workflow import environment, launching, orders, tools
from switchboard.workflow.host import Host, Order

_PATIENCE = 60.0
_STRAGGLERS = 8.0  # for the rest, once its status says ready
_DIALOG = 1.5  # a question that lasts this long is not a passing screen
_NEXT_LOOK = 0.15
_WORDED = re.compile(r"^(?!Pane is dead).*\w.*", re.M)  # not a logo, nor tmux's own line


@dataclass
class Seen:
    pulse: Pulse = Pulse.STARTING
    question: str = ""
    hooks: bool = False
    tools: bool = False
    reachable: bool = False  # it could be given a control turn now
    exit: str | None = None  # how it ended, if it has
    last_words: str = ""


async def run(host: Host, order: Order) -> Seen:
    provider, capability = PROVIDERS[order.recipe.kind], secrets.token_urlsafe(32)
    name = launching.hashed(capability)
    plan = _plan(host, order, LaunchFolder(host.paths.launches, name))
    invocation = provider.invocation(plan)
    async with AsyncExitStack() as cleanup:
        listed = host.trials[name] = asyncio.Event()
        cleanup.callback(host.trials.pop, name)
        cleanup.callback(plan.folder.remove)
        try:
            plan.folder.create(invocation.files, gated=False)
            os.makedirs(plan.checkout, 0o700, exist_ok=True)
        except OSError as error:
            raise host.paths.unusable(error) from None
        pipes = link.Link(plan.folder, lambda: None)
        cleanup.callback(pipes.close)
        async with host.lock:
            size = await host.display.slot_size(None)
            marks = {"role": Role.TRIAL, "launch": name}
            pane = await panes.stage(host.tmux, link.launcher(plan.folder), size, **marks)
        launch = _launch(host, name, provider, pane, invocation)
        cleanup.push_async_callback(_end, host, launch)
        variables = invocation.environment(plan) | {CAPABILITY: capability}
        pipes.release(invocation.arguments, variables, plan.checkout)
        return await _watch(host, provider, plan, launch, listed)


def _plan(host: Host, order: Order, folder: LaunchFolder) -> Plan:
    # Always the same one, since providers keep a record of each folder that they start in.
    empty = os.path.join(host.paths.run, "doctor")
    variables = environment.for_pane(host, orders.variables(order), empty)
    return Plan(
        command=order.recipe.command,
        checkout=empty,
        folder=folder,
        environment=variables | PROVIDERS[order.recipe.kind].trial_variables,
        tools_url=tools.address(host),
        instructions="",
        profile=order.profile,
    )


def _launch(host: Host, name: str, provider: Provider, pane: Pane, given: Invocation) -> Launch:
    return Launch(
        *(name, "", provider.kind, pane.id, pane.pid, processes.birth(pane.pid) or ""),
        *(host.tmux.generation or "", time.time()),
        status_folder=given.status_folder,
    )


async def _watch(
    host: Host, provider: Provider, plan: Plan, launch: Launch, listed: asyncio.Event
) -> Seen:
    seen, activity, frontier = Seen(), Activity(), Frontier()
    deadline, unasked_at = time.monotonic() + _PATIENCE, time.monotonic()
    while (now := time.monotonic()) < deadline and now < unasked_at + _DIALOG + _NEXT_LOOK:
        await asyncio.sleep(_NEXT_LOOK)
        pane = await panes.find(host.tmux, launch.pane)
        if pane and pane.dead and not pane.exit:
            host.tmux.reap()
            continue
        if not pane or pane.dead:
            screen = await panes.text(host.tmux, launch.pane, history=True) if pane else ""
            words = " ".join(_WORDED.findall(screen)[-4:])
            return Seen(exit=pane.exit if pane else "", last_words=one_line(words, 300))
        page = journal.read(plan.folder, frontier)
        frontier = page.frontier
        activity = await _look(host, plan, launch, activity, page)
        seen.pulse, seen.question, seen.tools = activity.pulse, activity.detail, listed.is_set()
        if activity.pulse is not Pulse.DIALOG:
            unasked_at = time.monotonic()
        if activity.pulse is Pulse.IDLE:
            seen.hooks = seen.hooks or await provider.has_hooks(plan, activity)
            seen.reachable = await _reachable(host, provider, plan, launch)
            if seen.hooks and seen.tools and seen.reachable:
                break
            deadline = min(deadline, now + _STRAGGLERS)
    seen.hooks = seen.hooks or await provider.has_hooks(plan, activity)
    return seen


async def _look(
    host: Host, plan: Plan, launch: Launch, activity: Activity, page: journal.Page
) -> Activity:
    provider = PROVIDERS[launch.kind]
    for entry in page.entries:
        if event := provider.event(entry.body, entry.at, entry.pid):
            activity = folding.after_event(activity, event, provider.unexplained)
    title = await panes.title(host.tmux, launch.pane)
    screen, now = await panes.text(host.tmux, launch.pane), time.time()
    reading = provider.read(launch, activity, Signs(now, title, now, screen, plan.folder.path))
    return (
        folding.after_reading(activity, reading, provider.unexplained, now) if reading else activity
    )


async def _reachable(host: Host, provider: Provider, plan: Plan, launch: Launch) -> bool:
    capture = await panes.capture(host.tmux, launch.pane)
    empty = bool(capture and provider.box(launch, None, capture) is Box.EMPTY)
    return empty or provider.can_wake(launch, None, plan.folder)


async def _end(host: Host, launch: Launch) -> None:
    """Closing the pane hangs up on it, which lets it tidy up. It has no work to lose."""
    ended = asyncio.Event()
    processes.on_exit(launch.pid, ended.set)
    host.leftovers[launch.pane] = launch.id
    host.stir()
    with suppress(TimeoutError):
        await asyncio.wait_for(ended.wait(), 2)
    if processes.birth(launch.pid) == launch.birth:
        with suppress(OSError):
            os.killpg(launch.pid, signal.SIGKILL)
