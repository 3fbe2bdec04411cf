"""Answers requests about containers."""

from switchboard.api import describe
from switchboard.api.handling import handles
from switchboard.api.requests.checkouts import ContainerSet, RecentMounts
from switchboard.api.wire import FrameDetail
from switchboard.model.callers import Caller
from switchboard.store import projects
from switchboard.workflow import containing, lookup
from switchboard.workflow.host import Host, operation


@handles
async def container_set(host: Host, caller: Caller, request: ContainerSet) -> FrameDetail:
    frame = await lookup.open_frame(host, caller, request.frame)
    async with operation(host):
        frame = await containing.set_inputs(
            *(host, caller, lookup.still_open(host, frame)),
            cpus=request.cpus,
            memory=request.memory,
            given=request.mounts,
            off=request.off,
        )
    unconfigured = frame.container and not host.config.last_good.container.image
    return await describe.detail(
        host, frame, str(containing.no_image(host)) if unconfigured else None
    )


@handles
async def recent_mounts(host: Host, caller: Caller, request: RecentMounts) -> list[str]:
    return await projects.recent_folders(host.store, containing.MOUNT_SOURCES)
