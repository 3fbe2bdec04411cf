"""Reads what a frame last said and showed."""

from msgspec.structs import replace

from switchboard.model.frames import Frame, FrameState, Result
from switchboard.store import frames, results
from switchboard.workflow import ending, observe
from switchboard.workflow.host import Host


async def read(host: Host, frame: Frame) -> Result:
    """It then counts as read on the parent too. The caller holds the lock."""
    await observe.refresh(host, frame.id)
    result = await results.get(host.store, frame.id)
    launch = host.state.launches.get(frame.id)
    if launch and not launch.stopping and frame.state is not FrameState.CLOSED:
        result = replace(result, screen=await ending.screen_of(host, launch) or result.screen)
    parent = host.state.frames.get(frame.parent or "")
    pointer = parent.child_result if parent else None
    if parent and pointer and pointer.frame == frame.id and pointer.unread:
        async with host.store.transaction(durable=False) as change:
            await frames.set_child_result(change, parent, replace(pointer, unread=False))
    return result
