"""Notices who wants the user, and tells the user."""

import time

from switchboard.model.frames import Badge, Frame
from switchboard.store import frames
from switchboard.terminal import clients
from switchboard.workflow import badges, consequences
from switchboard.workflow.host import Host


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
        if badge is Badge.NEEDS_INPUT or (frame.unread and badge is not Badge.WORKING):
            calling.add(frame.id)
            if known and (frame.id not in host.calling or was is not badge):
                _ring(host, frame, badge)
    host.calling = calling


def longest_waiting(host: Host, besides: str | None) -> Frame | None:
    """Those who are asking something come before those who have only finished."""

    def rank(frame: str) -> tuple[bool, float]:
        badge, since = host.badges[frame]
        return badge is not Badge.NEEDS_INPUT, since

    others = (host.calling & host.state.frames.keys()) - {besides}
    return host.state.frames[min(others, key=rank)] if others else None


def _read_by_someone(host: Host, frame: Frame, view: str) -> bool:
    reader = any(not client.read_only for client in host.clients_of(view))
    return reader and consequences.in_sight(host, frame)


def _since_before(host: Host, frame: Frame) -> float:
    launch = host.state.launches.get(frame.id)
    if launch:
        return launch.activity.pulse_since or launch.created_at
    return frame.focused_at or frame.created_at


def _ring(host: Host, frame: Frame, badge: Badge) -> None:
    if not consequences.in_sight(host, frame):
        ring(host, frame.title, badge, badges.notice(host, frame) or badges.line(host, frame))


def ring(host: Host, title: str, badge: Badge, body: str) -> None:
    if not host.config.last_good.view.notify:
        return
    what = {Badge.NEEDS_INPUT: "needs input", Badge.STOPPED: "has stopped"}.get(badge, "is ready")
    for client in host.clients:
        clients.notify(client, f"{title} {what}", body)
