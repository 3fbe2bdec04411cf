"""Notices who wants the user, and tells the user."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import NamedTuple

from switchboard.model.callers import Caller
from switchboard.model.frames import Badge, Frame
from switchboard.store import frames
from switchboard.terminal import clients, telling
from switchboard.workflow import badges, consequences, windows
from switchboard.workflow.host import Host

_GRACE = 0.3  # seconds for a question to be known by name, or to be answered by a hook
_SAYINGS = {Badge.NEEDS_INPUT: "needs input", Badge.STOPPED: "has stopped"}


class Call(NamedTuple):
    """A frame that wants the user. Only another host's has `visit`."""

    frame: str
    badge: Badge
    since: float
    visit: Callable[[Caller], Awaitable[object]] | None = None


async def review(host: Host) -> None:
    for view in list(host.state.views.values()):
        frame = host.state.frames.get(view.frame or "")
        if frame and frame.unread and _read_by_someone(host, frame, view.id):
            async with host.store.transaction(durable=False) as change:
                await frames.mark_read(change, frame)

    now, known = time.time(), host.badges
    host.badges, calling = {}, set()
    for frame in host.state.frames.values():
        badge = badges.badge(host, frame)
        was, since = known.get(frame.id) or (badge, _since_before(host, frame))
        host.badges[frame.id] = badge, since if was is badge else now
        wants = badge is Badge.NEEDS_INPUT or (frame.unread and badge is not Badge.WORKING)
        if wants:
            calling.add(frame.id)
        begins_calling = wants and (frame.id not in host.calling or was is not badge)
        finished = (was, badge) == (Badge.WORKING, Badge.READY) and badges.line(host, frame)
        if known and host.clients and (begins_calling or finished):
            host.spawn(_ring_unless_seen(host, frame.id, host.badges[frame.id]))
    host.calling = calling


def calls(host: Host, besides: str | None = None) -> list[Call]:
    """Those who ask something and then those who have finished, each by how long they wait."""
    here = (Call(frame, *host.badges[frame]) for frame in host.calling & host.state.frames.keys())
    others = (call for call in (*here, *_elsewhere(host)) if call.frame != besides)
    return sorted(others, key=lambda call: (call.badge is not Badge.NEEDS_INPUT, call.since))


def hear_from_other_hosts(host: Host, theirs: list[Call]) -> None:
    known = _elsewhere(host)
    if [call.badge for call in known] != [call.badge for call in theirs]:
        host.stir()
    known[:] = theirs


def ring(host: Host, title: str, badge: Badge, body: str) -> None:
    for client in host.clients if host.config.last_good.view.notify else ():
        if windows.beside_tray(client):  # which says it in a notification of its own
            host.spawn(telling.bell(client))
        else:
            host.spawn(telling.notify(client, f"{title} {_SAYINGS.get(badge, 'is ready')}", body))


@cache
def _elsewhere(host: Host) -> list[Call]:
    return []


async def _ring_unless_seen(host: Host, frame_id: str, state: tuple[Badge, float]) -> None:
    """A frame on screen is not seen while the user is in another window."""
    await asyncio.sleep(_GRACE)
    frame = host.state.frames.get(frame_id)
    if not frame or host.badges.get(frame_id) != state:
        return
    if consequences.in_sight(host, frame):
        if frame.view in await clients.views_in_focus(host.tmux):
            return
    elif frame_id not in host.calling:
        return
    ring(host, frame.title, state[0], badges.notice(host, frame) or badges.line(host, frame))


def _read_by_someone(host: Host, frame: Frame, view: str) -> bool:
    reader = any(not client.read_only for client in host.clients_of(view))
    return reader and consequences.in_sight(host, frame)


def _since_before(host: Host, frame: Frame) -> float:
    launch = host.state.launches.get(frame.id)
    if launch:
        return launch.activity.pulse_since or launch.created_at
    return frame.focused_at or frame.created_at
