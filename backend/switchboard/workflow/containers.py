"""Sees a container through: serves its tools, stops it with its launch, and removes it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from switchboard.checkouts import engine
from switchboard.model.callers import Environment
from switchboard.model.worktrees import ContainerRun, ContainerState
from switchboard.relay.bridge import Bridge
from switchboard.store import containers
from switchboard.workflow import environment, health
from switchboard.workflow.host import Host, operation

log = logging.getLogger(__name__)

# An engine that is told to remove a container lists it for a while after its agent has ended.
_LOOKS_AFTER = 0.0, 0.5, 1.5, 4.0


async def tend(host: Host) -> None:
    """A stage of settling."""
    for run in list(host.state.containers.values()):
        launch = host.state.launch(run.id)
        process = host.processes[run.frame] if launch else None
        if not launch or not process:
            _begin(host, run, _remove)
            continue
        if run.state is ContainerState.ASKED and engine.has_started(process.link.folder.path):
            async with host.store.transaction(durable=False) as change:
                run = await containers.set_state(change, run, ContainerState.STARTED)
        if process.exited or launch.stopping:
            if run.state in (ContainerState.ASKED, ContainerState.STARTED):
                _begin(host, run, _stop)
            continue
        if run.state is ContainerState.STARTED and not process.inside:
            _begin(host, run, _find_inside)
        if launch.capability:
            process.bridge = process.bridge or _bridge(host, run, process.link.folder.path)
            process.bridge.look()


def may_be_running(host: Host, launch: str) -> bool:
    """A container outlives the engine's client, which is all that its pane holds."""
    run = host.state.containers.get(launch)
    return bool(run and run.state in (ContainerState.ASKED, ContainerState.STARTED))


def _bridge(host: Host, run: ContainerRun, folder: str) -> Bridge:
    return Bridge(folder, lambda message: host.tools.answer(run.id, message))


def _begin(
    host: Host, run: ContainerRun, job: Callable[[Host, ContainerRun], Awaitable[None]]
) -> None:
    """Each job is tried once by a backend, so one that fails waits for the next."""

    async def work() -> None:
        await job(host, run)

    if (run.id, job.__name__) not in host.container_jobs:
        host.container_jobs.add((run.id, job.__name__))
        host.spawn(work())


def _environment(host: Host, run: ContainerRun) -> Environment:
    frame = host.state.frames.get(run.frame)
    order = host.orders.get(run.frame)
    return order.environment if order else environment.of_view(host, frame.view if frame else None)


async def _find_inside(host: Host, run: ContainerRun) -> None:
    pid = await engine.first_process(run, _environment(host, run))
    async with host.lock:
        if pid and host.state.launch(run.id):
            host.processes[run.frame].inside = pid
            host.stir(run.frame)


async def _stop(host: Host, run: ContainerRun) -> None:
    await engine.stop(run, _environment(host, run))
    async with operation(host):
        launch = host.state.launch(run.id)
        unasked = launch and not launch.stopping and run.state is ContainerState.STARTED
        if now := host.state.containers.get(run.id):
            async with host.store.transaction() as change:
                state = ContainerState.DIED if unasked else ContainerState.STOPPED
                await containers.set_state(change, now, state)


async def _remove(host: Host, run: ContainerRun) -> None:
    variables = _environment(host, run)
    for pause in _LOOKS_AFTER if run.state is ContainerState.DIED else ():
        await asyncio.sleep(pause)
        if await engine.exists(run, variables) is False:
            await _note_gone(host, run)
            break
    if failed := await engine.remove(run, variables):
        log.warning("A container was left behind. `%s` failed.", failed)
        return
    async with host.lock, host.store.transaction() as change:
        await containers.delete(change, run)
    host.container_jobs -= {job for job in host.container_jobs if job[0] == run.id}
    host.publish()


async def _note_gone(host: Host, run: ContainerRun) -> None:
    async with operation(host):
        frame = host.state.frames.get(run.frame)
        if frame and frame.container and frame.id not in host.state.launches:
            await health.mark_gone(host, frame)
