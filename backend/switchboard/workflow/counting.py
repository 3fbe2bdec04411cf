"""Keeps the figures beside a frame up to date: its branch and its changed lines."""

import asyncio

from switchboard.model.activity import Activity
from switchboard.model.launches import Launch
from switchboard.workflow import worktrees
from switchboard.workflow.host import Host

_PAUSE = 0.3  # so that git does not compete with the switch that follows a turn


def after_activity(host: Host, before: Launch, now: Activity) -> None:
    frame = host.state.frames.get(before.frame)
    if frame and now.idle and not before.activity.idle:
        recount(host, frame.checkout)


def uncounted(host: Host) -> None:
    for frame in host.state.frames.values():
        if frame.checkout not in host.changes:
            host.changes[frame.checkout] = None
            recount(host, frame.checkout)


def recount(host: Host, checkout: str) -> None:
    if not host.uncounted:
        host.spawn(_count(host))
    host.uncounted[checkout] = True


async def _count(host: Host) -> None:
    await asyncio.sleep(_PAUSE)
    while checkout := next(iter(host.uncounted), None):
        host.uncounted[checkout] = False
        try:
            changes = await worktrees.changes(host, checkout)
        finally:
            if host.uncounted.pop(checkout):  # asked for again meanwhile
                host.uncounted[checkout] = True
        if changes != host.changes.get(checkout):
            host.changes[checkout] = changes
            host.publish()
