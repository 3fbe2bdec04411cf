"""Tells the user of another host's agents as of this one's."""

from collections.abc import Callable, Iterable
from functools import partial

from switchboard.api.remote import entering
from switchboard.api.remote.link import Link
from switchboard.api.requests.views import ViewEnter
from switchboard.api.wire import FrameInfo, Status
from switchboard.model.callers import Caller
from switchboard.model.frames import Badge
from switchboard.workflow import attention
from switchboard.workflow.host import Host


def tell(host: Host, before: Status, now: Status, on_badge: Callable[[FrameInfo], None]) -> None:
    """What happened while a host was offline is told when it returns."""
    known = {frame.id: frame for frame in before.frames}
    in_sight = {view.frame for view in now.views if view.clients and not view.shell}
    for frame in now.frames:
        was = known.get(frame.id)
        if changed := frame.status is not (was.status if was else Badge.STOPPED):
            on_badge(frame)
        if (
            frame.attention
            and frame.id not in in_sight
            and (changed or not (was and was.attention))
        ):
            title = f"{frame.title} on {frame.host}"
            attention.ring(host, title, frame.status, frame.notice or frame.line)


def count_waiting(host: Host, links: Iterable[Link]) -> None:
    async def visit(link: Link, frame: str, caller: Caller) -> None:
        await entering.attach(host, link, caller, ViewEnter(frame=frame))

    calls = [
        attention.Call(frame.id, frame.status, frame.since, partial(visit, link, frame.id))
        for link in links
        for frame in link.status.frames
        if frame.attention
    ]
    attention.hear_from_other_hosts(host, calls)
