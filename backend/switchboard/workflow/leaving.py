"""Ends the backend at someone's request."""

from switchboard import private
from switchboard.store import frames
from switchboard.workflow import ending
from switchboard.workflow.host import Host, operation


def for_good(host: Host) -> None:
    """No hook or sidebar starts it again; only a command does."""
    private.write(host.paths.stopped, "")
    host.leaving.set()


async def with_everything(host: Host) -> None:
    """`frame resume --all` brings back the agents that this ends."""
    host.closing = True
    async with operation(host):
        for frame_id in list(host.state.launches):
            await ending.stop(host, frame_id)
            if frame := host.state.frames.get(frame_id):
                async with host.store.transaction() as change:
                    await frames.mark_ended(change, frame, "Switchboard was stopped.", True)
    await ending.all_stopped(host)
    async with host.lock:
        for_good(host)
        await host.tmux.kill()
