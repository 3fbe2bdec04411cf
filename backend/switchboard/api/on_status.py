"""Runs the user's `on_status` command for each change of badge, in order."""

import asyncio
import logging
import os
import signal
from contextlib import suppress

import msgspec

from switchboard.api import describe
from switchboard.api.remote.links import links
from switchboard.api.wire import FrameInfo
from switchboard.model.frames import Badge
from switchboard.workflow import environment
from switchboard.workflow.host import Host

log = logging.getLogger(__name__)

_PATIENCE = 5.0
_BACKLOG = 1000


async def follow(host: Host) -> None:
    queue: asyncio.Queue[tuple[str | None, bytes]] = asyncio.Queue(_BACKLOG)
    host.spawn(_run_each(host, queue))
    known = host.badges

    def changed_elsewhere(frame: FrameInfo) -> None:
        if host.config.last_good.on_status and not queue.full():
            queue.put_nowait((None, msgspec.json.encode(frame)))

    links(host).on_badge = changed_elsewhere
    while True:
        await host.changed(host.revision)
        before, known = known, host.badges
        for frame in host.state.frames.values() if host.config.last_good.on_status else ():
            was, now = (each.get(frame.id, (Badge.STOPPED,))[0] for each in (before, known))
            if was is not now and not queue.full():
                queue.put_nowait((frame.view, msgspec.json.encode(describe.frame(host, frame))))


async def _run_each(host: Host, queue: asyncio.Queue[tuple[str | None, bytes]]) -> None:
    while True:
        view, frame = await queue.get()
        try:
            await _run(host, view, frame)
        except OSError as error:
            log.warning("on_status cannot be run: %s", error)


async def _run(host: Host, view: str | None, frame: bytes) -> None:
    if not (command := host.config.last_good.on_status):
        return
    process = await asyncio.create_subprocess_exec(
        *(os.path.expanduser(command[0]), *command[1:]),
        env=environment.without_session(environment.of_view(host, view)) | host.paths.variables(),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        await asyncio.wait_for(process.communicate(frame + b"\n"), _PATIENCE)
    except TimeoutError:
        log.warning("on_status took over %g seconds, and was ended", _PATIENCE)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
