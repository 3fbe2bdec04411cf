"""Gives each agent its tools before its first turn, and keeps them at the address it was given."""

import asyncio
import time

from switchboard import processes
from switchboard.model.launches import Launch
from switchboard.model.recoveries import Cause
from switchboard.store import recoveries
from switchboard.workflow.host import Host

_RESTS, _BETWEEN_LOOKS, _LONGEST_INTAKE = 4, 0.015, 3.0


def address(host: Host) -> str:
    return f"http://127.0.0.1:{host.tools.port()}/mcp"


async def let_in(host: Host, launch: Launch) -> None:
    """Open the gate once the agent has taken in the list of tools that it is being sent.

    Nothing announces that, and a fixed pause is too short on a busy machine. But an agent that
    has been seen at rest several times has done what was waiting, and run its short timers.
    """
    rests, deadline = 0, time.monotonic() + _LONGEST_INTAKE
    while (live := host.state.launch(launch.id)) and (process := host.processes.get(live.frame)):
        if rests == _RESTS or time.monotonic() > deadline or not process.link.folder.gated:
            return process.link.open_gate_now()
        await asyncio.sleep(_BETWEEN_LOOKS)
        rests += not processes.has_work(process.inside or live.activity.pid or live.pid)
    return None


async def keep_served(host: Host) -> None:
    """A port that another program took while we were away is tried again at every settling."""
    for launch in list(host.state.launches.values()):
        process = host.processes[launch.frame]
        if not launch.tools_port or process.served or process.exited:
            continue
        before, process.served = process.served, host.tools.listen(launch.tools_port)
        process.link.folder.set_served(process.served)
        standing = host.state.recovery(Cause.TOOLS_MOVED, launch.id)
        frame = host.state.frames.get(launch.frame)
        if process.served and standing:
            async with host.store.transaction() as change:
                await recoveries.resolve(change, standing)
        elif not process.served and before is None and frame:
            async with host.store.transaction() as change:
                await recoveries.add(
                    *(change, Cause.TOOLS_MOVED, launch.id, frame.id),
                    f"Another program has taken port {launch.tools_port}, where {frame.name}"
                    " reaches its Switchboard tools.",
                    "End that program, or run this recovery to resume the agent on another port.",
                )
