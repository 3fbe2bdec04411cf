"""Keeps every running agent's tools at the address that it was given."""

from switchboard.model.recoveries import Cause
from switchboard.store import recoveries
from switchboard.workflow.host import Host


def address(host: Host) -> str:
    return f"http://127.0.0.1:{host.tools.port()}/mcp"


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
